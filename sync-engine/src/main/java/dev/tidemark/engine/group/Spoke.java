package dev.tidemark.engine.group;

import dev.tidemark.api.RowCounts;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.TableResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.SyncOutlook;
import dev.tidemark.engine.internal.codec.LogText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One member's link to its hub during a run. Each database counts the syncs that have brought it
 * rows, so a link knows without asking whether it has fallen behind. One thread at a time uses it.
 */
final class Spoke {
  private static final Logger LOG = LoggerFactory.getLogger(SyncGroup.class);

  private final GroupMember member;
  private final SyncOrchestrator orchestrator;
  private final Scope scope;
  private final AtomicLong hubArrivals;
  private final AtomicLong ownArrivals = new AtomicLong();
  private final List<SyncResult> syncs = new ArrayList<>();
  private long hubArrivalsRead;
  private long ownArrivalsSent;
  private @Nullable SyncOutlook outlook;
  private @Nullable RuntimeException failure;

  Spoke(GroupMember member, SyncOrchestrator orchestrator, Scope scope, AtomicLong hubArrivals) {
    this.member = member;
    this.orchestrator = orchestrator;
    this.scope = scope;
    this.hubArrivals = hubArrivals;
  }

  AtomicLong arrivals() {
    return ownArrivals;
  }

  /** Finds out what there is to do. Tables that were missing may have been created since. */
  void look() {
    if (failure == null || failure instanceof ScopeException) {
      failure = null;
      outlook = null;
      try {
        outlook = orchestrator.outlook(scope);
      } catch (RuntimeException e) {
        failure = e;
      }
    }
  }

  boolean hasProvisioned() {
    return outlook != null && outlook.hasProvisioned();
  }

  boolean hasUploads() {
    return failure == null
        && ((outlook != null && outlook.hasChanges(Side.LOCAL))
            || (member.direction.allows(SyncDirection.UPLOAD)
                && ownArrivals.get() != ownArrivalsSent));
  }

  boolean isBehind() {
    return failure == null
        && (hasUploads()
            || (outlook != null && !outlook.isIdle())
            || (member.direction.allows(SyncDirection.DOWNLOAD)
                && hubArrivals.get() != hubArrivalsRead));
  }

  void sync() {
    outlook = null;
    hubArrivalsRead = hubArrivals.get();
    ownArrivalsSent = ownArrivals.get();
    try {
      SyncResult result = orchestrator.synchronize(scope);
      syncs.add(result);
      noteArrivals(moved(result, TableResult::uploaded), moved(result, TableResult::downloaded));
    } catch (RuntimeException e) {
      failure = e;
      noteArrivals(true, true); // A pass may have committed before the failure.
    }
  }

  private static boolean moved(SyncResult result, Function<TableResult, RowCounts> way) {
    return result.tables().stream().map(way).anyMatch(rows -> !rows.equals(RowCounts.NONE));
  }

  private void noteArrivals(boolean atHub, boolean atMember) {
    if (atHub) {
      hubArrivals.incrementAndGet();
      hubArrivalsRead++;
    }
    if (atMember) {
      ownArrivals.incrementAndGet();
      ownArrivalsSent++;
    }
  }

  MemberResult result() {
    if (failure != null) {
      // Its message may quote a row.
      LOG.warn(
          "Member {} failed with {}", LogText.of(member.name), failure.getClass().getSimpleName());
    }
    return new MemberResult(member.name, syncs, Optional.ofNullable(failure));
  }
}
