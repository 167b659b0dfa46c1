package dev.tidemark.testkit.simulator;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Digest;
import dev.tidemark.api.protocol.DigestRequest;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.schema.TableName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands the calls that move rows to a {@link Meeting}, and passes the others on. */
record WatchedReplica(Node node, Replica target, Meeting meeting) implements Replica {

  @Override
  public void prepare(Scope scope, Additions missing, Deadline deadline) {
    meeting.prepare(node, () -> target.prepare(scope, missing, deadline));
  }

  @Override
  public List<List<Object>> heldKeys(TableSelection table, ReplicaId parent, Deadline deadline) {
    return target.heldKeys(table, parent, deadline);
  }

  @Override
  public ChangeFeed read(ReadRequest request, Deadline deadline) {
    // A comparison reads both sides at once, on two threads, and moves no rows.
    boolean compares = request.tables().getFirst().wanted() == ReadRequest.Wanted.EVERY_ROW;
    return compares
        ? target.read(request, deadline)
        : meeting.read(node, () -> target.read(request, deadline));
  }

  @Override
  public Receipt apply(ApplyRequest request, ChangeFeed feed, Deadline deadline) {
    return meeting.apply(node, request, feed, watched -> target.apply(request, watched, deadline));
  }

  @Override
  public Optional<ReplicaId> identity() {
    return target.identity();
  }

  @Override
  public ReplicaState state(Scope scope, @Nullable ReplicaId peer) {
    return target.state(scope, peer);
  }

  @Override
  public ReplicaState greet(
      Scope scope, @Nullable ReplicaId peer, @Nullable Mark remembered, Deadline deadline) {
    return target.greet(scope, peer, remembered, deadline);
  }

  @Override
  public List<String> check(Scope scope, Additions missing) {
    return target.check(scope, missing);
  }

  @Override
  public List<Digest> digest(DigestRequest request, Deadline deadline) {
    return target.digest(request, deadline);
  }

  @Override
  public void acknowledge(Scope scope, ReplicaId reader, List<TableName> tables, long tick) {
    target.acknowledge(scope, reader, tables, tick);
  }

  @Override
  public boolean confirmHistory(Mark remembered, @Nullable ReplicaId peer, Deadline deadline) {
    return target.confirmHistory(remembered, peer, deadline);
  }

  @Override
  public void renewIdentity(Deadline deadline) {
    target.renewIdentity(deadline);
  }
}
