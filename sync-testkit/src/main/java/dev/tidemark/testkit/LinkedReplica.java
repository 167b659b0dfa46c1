package dev.tidemark.testkit;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Digest;
import dev.tidemark.api.protocol.DigestRequest;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.KeyRange;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.Shelf;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.protocol.Terms;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.testkit.FaultyLink.Call;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes the protocol on, telling a link's events of every call and batch. */
record LinkedReplica(Replica target, LinkEvents events) implements Replica {
  @Override
  public Optional<ReplicaId> identity() {
    return call(Call.IDENTITY, target::identity);
  }

  @Override
  public ReplicaState state(Scope scope, @Nullable ReplicaId peer) {
    return call(Call.STATE, () -> target.state(scope, peer));
  }

  @Override
  public Terms terms(Scope asked) {
    return target.terms(asked);
  }

  @Override
  public List<String> check(Scope scope, Additions missing) {
    return call(Call.CHECK, () -> target.check(scope, missing));
  }

  @Override
  public void prepare(Scope scope, Additions missing, Deadline deadline) {
    run(Call.PREPARE, () -> target.prepare(scope, missing, deadline));
  }

  @Override
  public List<Digest> digest(DigestRequest request, Deadline deadline) {
    return call(Call.DIGEST, () -> target.digest(request, deadline));
  }

  @Override
  public List<List<Object>> heldKeys(TableSelection table, ReplicaId parent, Deadline deadline) {
    return call(Call.DIGEST, () -> target.heldKeys(table, parent, deadline));
  }

  @Override
  public long keysWanted(TableName table) {
    return call(Call.KEYS, () -> target.keysWanted(table));
  }

  @Override
  public Optional<KeyRange> reserveKeys(
      Scope scope, TableName table, long count, Deadline deadline) {
    return call(Call.KEYS, () -> target.reserveKeys(scope, table, count, deadline));
  }

  @Override
  public void useKeys(TableName table, KeyRange range, Deadline deadline) {
    run(Call.KEYS, () -> target.useKeys(table, range, deadline));
  }

  @Override
  public ChangeFeed read(ReadRequest request, Deadline deadline) {
    return read(() -> target.read(request, deadline));
  }

  @Override
  public ChangeFeed readWhole(ReadRequest request, Shelf spool, Deadline deadline) {
    return read(() -> target.readWhole(request, spool, deadline));
  }

  private ChangeFeed read(Supplier<ChangeFeed> opening) {
    events.starting(Call.READ);
    ChangeFeed feed = opening.get();
    try {
      events.finished(Call.READ);
    } catch (RuntimeException | AssertionError e) {
      feed.close();
      throw e;
    }
    return new LinkedFeed(feed, events);
  }

  @Override
  public Receipt apply(ApplyRequest request, ChangeFeed feed, Deadline deadline) {
    return call(Call.APPLY, () -> target.apply(request, new LinkedFeed(feed, events), deadline));
  }

  @Override
  public boolean confirmHistory(Mark remembered, @Nullable ReplicaId peer, Deadline deadline) {
    return call(Call.CONFIRM_HISTORY, () -> target.confirmHistory(remembered, peer, deadline));
  }

  @Override
  public boolean remembers(Mark mark) {
    return target.remembers(mark);
  }

  @Override
  public void acknowledge(Scope scope, ReplicaId reader, List<TableName> tables, long tick) {
    run(Call.ACKNOWLEDGE, () -> target.acknowledge(scope, reader, tables, tick));
  }

  @Override
  public void renewIdentity(Deadline deadline) {
    run(Call.RENEW_IDENTITY, () -> target.renewIdentity(deadline));
  }

  @Override
  public Optional<Shelf> shelf() {
    return target.shelf();
  }

  private void run(Call call, Runnable work) {
    events.starting(call);
    work.run();
    events.finished(call);
  }

  private <T> T call(Call call, Supplier<T> work) {
    events.starting(call);
    T answer = work.get();
    events.finished(call);
    return answer;
  }

  private record LinkedFeed(ChangeFeed target, LinkEvents events) implements ChangeFeed {
    @Override
    public FeedHeader header() {
      return target.header();
    }

    @Override
    public Batch next() {
      Batch batch = target.next();
      events.crossing(batch);
      return batch;
    }

    @Override
    public boolean isPaused() {
      return target.isPaused();
    }

    @Override
    public void close() {
      target.close();
    }
  }
}
