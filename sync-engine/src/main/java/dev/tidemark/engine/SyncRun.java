package dev.tidemark.engine;

import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.TableResult;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.engine.internal.plan.SyncPlan;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The passes that one sync takes. */
final class SyncRun {
  // A conflict or a trigger makes news that needs another pass. Under live writers news may never
  // end, and what is left goes with the next sync.
  private static final int MAX_PASSES = 6;

  private final Scope scope;
  private final Settings settings;
  private final RunClock clock;
  private final Handshake handshake;
  private final Tally tally = new Tally();
  private boolean worked;

  SyncRun(Call call) {
    this.scope = call.scope();
    this.settings = call.settings();
    this.clock = call.clock();
    this.handshake = new Handshake(call);
  }

  /** Syncs, and returns what this and all earlier runs have done. */
  SyncResult run() {
    Link link = handshake.open();
    Map<String, ConflictResolver> resolvers = resolversByTable(link.plan());
    Optional<List<TableResult>> idle = worked ? Optional.empty() : IdleLinks.recall(link);
    if (idle.isPresent()) {
      return new SyncResult(
          scope.name(), idle.get(), List.of(), link.plan().leftOut(), clock.elapsed());
    }
    tally.start(link);
    Backfills.checkNoneIsOverwritten(link, settings);
    Link last = runPasses(link, resolvers);
    if (Backfills.areDue(last)) {
      worked = true;
      Backfills.run(handshake.open(), settings, clock, tally);
      last = runPasses(handshake.open(), resolvers);
    }
    SyncResult result = tally.result(scope, last.plan(), clock.elapsed());
    if (!worked) {
      IdleLinks.remember(link, result.tables());
    }
    return result;
  }

  private Link runPasses(Link first, Map<String, ConflictResolver> resolvers) {
    Link link = first;
    Side receiver = firstReceiver(link);
    boolean moved = false;
    boolean hasNews = false;
    boolean stale = false;
    ReplicaState remoteNow = null;
    for (int passes = 0; passes < 2 || (hasNews && passes < MAX_PASSES); passes++) {
      hasNews = false;
      if (!link.plan().towards(receiver).isEmpty()) {
        link = stale ? handshake.reopen(remoteNow) : link;
        Pass pass = new Pass(link, receiver, settings, clock);
        stale = !pass.isIdle() || (moved && pass.mustNoteColumns());
        if (stale) {
          worked = true;
          Receipt receipt =
              pass.run(
                  pair -> resolvers.getOrDefault(pair.name(), settings.resolver),
                  tally::listsInserts);
          tally.add(receiver, link.plan().towards(receiver), receipt);
          hasNews = receipt.hasNews();
          remoteNow = receiver == Side.REMOTE ? receipt.state() : null;
          moved = true;
        } else {
          worked |= pass.repeatLostAcknowledgement();
        }
      }
      receiver = receiver.other();
    }
    if (moved) {
      KeyRanges.topUp(link, clock);
    }
    return link;
  }

  /**
   * Uploads go first, so that the remote side settles conflicts. But a newcomer must take the other
   * side's baseline before it offers its own, or a hub's baseline would grow with every member.
   */
  private static Side firstReceiver(Link link) {
    for (TablePair pair : link.plan().towards(Side.LOCAL)) {
      TableState local = link.table(Side.LOCAL, pair);
      TableState remote = link.table(Side.REMOTE, pair);
      boolean remoteIsNewcomer = local.baselineShared() && !remote.baselineShared();
      // A child never sees all of the baseline, so it always seems to lack it.
      boolean lacksBaseline =
          pair.share() == Share.WHOLE
              ? remote.hasBaselineFor(local)
              : !local.baselineShared() && remote.baselineTick() > 0;
      if (lacksBaseline && !remoteIsNewcomer) {
        return Side.LOCAL;
      }
    }
    return Side.REMOTE;
  }

  private Map<String, ConflictResolver> resolversByTable(SyncPlan plan) {
    Map<String, ConflictResolver> resolvers = new HashMap<>();
    settings.tableResolvers.forEach(
        (table, resolver) -> resolvers.put(plan.pairNamed(table).name(), resolver));
    return resolvers;
  }
}
