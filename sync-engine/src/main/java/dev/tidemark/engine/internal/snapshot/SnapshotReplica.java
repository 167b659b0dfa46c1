package dev.tidemark.engine.internal.snapshot;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Digest;
import dev.tidemark.api.protocol.DigestRequest;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.protocol.TryAgainException;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.store.History;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The hub as it was, for one member. The member takes it for the hub itself, so what it reads here
 * counts as read there. But unlike the hub it may be older than the member, and it can learn
 * nothing, so it refuses what only the hub could get right.
 */
public final class SnapshotReplica implements Replica {
  private final Fill fill;
  private final Mark mark;
  private final SnapshotFiles files;
  private final Replica member;
  private final Set<Chunk> verified = new HashSet<>();

  public SnapshotReplica(Fill fill, SnapshotFiles files, Replica member) {
    this.fill = fill;
    this.mark = fill.manifest().mark();
    this.files = files;
    this.member = member;
  }

  @Override
  public Optional<ReplicaId> identity() {
    return Optional.of(mark.replica());
  }

  @Override
  public ReplicaState state(Scope scope, @Nullable ReplicaId peer) {
    if (mark.replica().equals(peer)) {
      throw new InvalidSettingException(
          "The snapshot was taken of this database, or of its original. Call afterRestore on a copy.");
    }
    ReplicaState held = memberState();
    boolean mayHoldPurgedRows = mayHoldPurgedRows(held);
    Map<TableName, TableState> tables = new HashMap<>();
    for (Manifest.Table table : fill.manifest().tables()) {
      tables.put(table.columns().table(), stateOf(table, mayHoldPurgedRows));
    }
    return new ReplicaState(
        fill.schema().withSlice(sliceFor(held.tables().values())), mark, tables, null, null);
  }

  /** It cannot if its rows are its own, or are those of a broken fill that had all the deletes. */
  private boolean mayHoldPurgedRows(ReplicaState held) {
    long filledAt = SnapshotFeed.resumePoint(held.resumePoint(), mark).tick();
    return fill.manifest().tables().stream()
            .anyMatch(each -> each.header().forgottenTick() > filledAt)
        && held.tables().values().stream()
            .anyMatch(table ->
                table.load() == TableState.Load.SYNCED
                    || table.baselineShared()
                    || table.changedTick() > table.baselineTick());
  }

  // It claims no baseline tick, which spares the member hashing rows that nobody would compare.
  private TableState stateOf(Manifest.Table table, boolean admitsPurges) {
    FeedHeader.Table header = table.header();
    return new TableState(
        false,
        mark.tick(),
        0,
        mark.tick(),
        header.knowledge(),
        admitsPurges ? header.forgotten() : Knowledge.EMPTY,
        header.baseline() == null ? Knowledge.EMPTY : header.baseline().vector(),
        0,
        true,
        TableState.Load.SYNCED,
        0,
        fill.forgottenTick(table),
        admitsPurges && table.partial() ? header.forgottenTick() : 0,
        Set.of(),
        Set.of(),
        false,
        false,
        0,
        0);
  }

  /**
   * A member that holds rows may have uploaded some since the snapshot, which would evict them. So
   * it gets the slice under another hash, and compares keys with the hub at its next sync.
   */
  private long sliceFor(Collection<TableState> held) {
    long slice = fill.schema().slice();
    if (slice == 0) {
      return 0;
    }
    List<TableState> read = held.stream().filter(table -> table.sliceCursor() > 0).toList();
    boolean evictsNothing =
        read.isEmpty()
            ? held.stream().allMatch(table -> table.load() == TableState.Load.EMPTY)
            : read.stream()
                .allMatch(table -> table.slice() == slice && table.sliceCursor() >= mark.tick());
    return evictsNothing ? slice : slice ^ 2;
  }

  @Override
  public List<String> check(Scope scope, Additions missing) {
    return List.of();
  }

  /** Runs before the member is prepared, so that a damaged snapshot leaves not even a table. */
  @Override
  public void prepare(Scope scope, Additions missing, Deadline deadline) {
    Set<Integer> tables =
        fill.schema().tables().stream()
            .flatMap(table -> Stream.ofNullable(fill.positions().get(table.name())))
            .collect(toSet());
    verify(fill.manifest().chunks().filter(chunk -> tables.contains(chunk.table())), deadline);
  }

  @Override
  public ChangeFeed read(ReadRequest request, Deadline deadline) {
    boolean startsOver =
        request.tables().stream()
            .anyMatch(each -> each.wanted() != ReadRequest.Wanted.NEWS || each.heldKeys() != null);
    if (startsOver
        && memberState().tables().values().stream()
            .anyMatch(table -> Math.max(table.cursor(), table.sliceCursor()) > mark.tick())) {
      throw needsHub("The replica has read the hub since the snapshot was taken");
    }
    SnapshotFeed feed = new SnapshotFeed(fill, files, request, deadline);
    verify(feed.chunks(), deadline);
    return feed;
  }

  private void verify(Stream<Chunk> chunks, Deadline deadline) {
    int before = verified.size();
    try {
      for (Chunk chunk : chunks.filter(each -> !verified.contains(each)).toList()) {
        deadline.check();
        files.verified(chunk, deadline);
        verified.add(chunk);
      }
    } catch (SyncException e) {
      // A poor link may break any number of times, as long as files get through in between.
      throw e.isTransient() && verified.size() > before
          ? new TryAgainException(String.valueOf(e.getMessage()), e, Duration.ZERO)
              .withProgress(true)
          : e;
    }
  }

  @Override
  public Receipt apply(ApplyRequest request, ChangeFeed feed, Deadline deadline) {
    throw ReadOnlyProvider.refusal();
  }

  /** It has no history to look in, and cannot take a new identity. */
  @Override
  public boolean confirmHistory(Mark remembered, @Nullable ReplicaId peer, Deadline deadline) {
    if (History.contradict(remembered, mark)) {
      throw needsHub("The hub was restored between the snapshot and the replica's last sync");
    }
    return true;
  }

  /** Only an outdated member's recovery asks, and that needs a hub which can delete again. */
  @Override
  public List<Digest> digest(DigestRequest request, Deadline deadline) {
    throw needsHub("The replica has missed deletes that the hub had purged before the snapshot");
  }

  @Override
  public List<List<Object>> heldKeys(TableSelection table, ReplicaId parent, Deadline deadline) {
    throw ReadOnlyProvider.refusal();
  }

  @Override
  public void renewIdentity(Deadline deadline) {
    throw ReadOnlyProvider.refusal();
  }

  private ReplicaState memberState() {
    return member.state(fill.scope().forLocalSide(), mark.replica());
  }

  private ScopeException needsHub(String reason) {
    return new ScopeException(fill.scope().name(), List.of(reason + ". Sync it with the hub."));
  }
}
