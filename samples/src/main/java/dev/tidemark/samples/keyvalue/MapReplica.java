package dev.tidemark.samples.keyvalue;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.protocol.TableState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The map's end of the protocol. Its monitor guards the contents. */
final class MapReplica implements Replica {
  private Contents contents = new Contents();

  synchronized <T> T with(Function<Contents, T> work) {
    return work.apply(contents);
  }

  synchronized void change(Consumer<Contents> work) {
    work.accept(contents);
  }

  @Override
  public synchronized Optional<ReplicaId> identity() {
    return Optional.of(contents.id);
  }

  @Override
  public synchronized ReplicaState state(Scope scope, @Nullable ReplicaId peer) {
    Mark read = peer == null ? null : contents.readUpTo.get(peer);
    long changedTick =
        contents.items.values().stream().mapToLong(Contents.Item::changedTick).max().orElse(0);
    TableState.Load load =
        !contents.readUpTo.isEmpty()
            ? TableState.Load.SYNCED
            : contents.items.isEmpty() ? TableState.Load.EMPTY : TableState.Load.FILLED;
    TableState table =
        TableState.ofVersionedRows(
            changedTick, read == null ? 0 : read.tick(), contents.knowledge(), load);
    return new ReplicaState(
        SettingTable.in(scope), contents.mark(), Map.of(SettingTable.NAME, table), read, null);
  }

  @Override
  public List<String> check(Scope scope, Additions missing) {
    return missing.isEmpty() ? List.of() : List.of("The map holds only table setting.");
  }

  // Every write is tracked from the start, so there is nothing to set up.
  @Override
  public void prepare(Scope scope, Additions missing, Deadline deadline) {}

  @Override
  public synchronized ChangeFeed read(ReadRequest request, Deadline deadline) {
    return OutgoingFeed.of(contents, request.tables().getFirst());
  }

  @Override
  public synchronized Receipt apply(ApplyRequest request, ChangeFeed feed, Deadline deadline) {
    if (request.side() != Side.LOCAL
        || request.purpose() != ApplyRequest.Purpose.CHANGES
        || request.tables().getFirst().share() != Share.WHOLE) {
      throw onlyAMember();
    }
    Contents next = contents.copy();
    Receipt receipt = IncomingPass.apply(next, request, feed);
    contents = next;
    return receipt;
  }

  @Override
  public List<List<Object>> heldKeys(TableSelection table, ReplicaId parent, Deadline deadline) {
    throw onlyAMember();
  }

  // A new process makes a new map with a new identity, so its history is never rewound.
  @Override
  public boolean confirmHistory(Mark remembered, @Nullable ReplicaId peer, Deadline deadline) {
    return true;
  }

  @Override
  public synchronized void renewIdentity(Deadline deadline) {
    contents.seen = contents.knowledge();
    contents.id = ReplicaId.random();
  }

  private static InvalidSettingException onlyAMember() {
    return new InvalidSettingException(
        "The map can be only the local side of an unfiltered sync, and not the right side of a repair.");
  }
}
