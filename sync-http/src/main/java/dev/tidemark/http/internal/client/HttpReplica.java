package dev.tidemark.http.internal.client;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Digest;
import dev.tidemark.api.protocol.DigestRequest;
import dev.tidemark.api.protocol.KeyRange;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.Shelf;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.protocol.Terms;
import dev.tidemark.api.protocol.TryAgainException;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.staging.Spool;
import dev.tidemark.engine.internal.wire.Frames;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The replica behind an endpoint. */
public final class HttpReplica implements Replica {
  private final Session session;
  private final Duration longestPoll;

  // Every request is made in a scope, also those that are about the whole replica.
  private volatile @Nullable Scope lastScope;

  public HttpReplica(Line line) {
    this.session = new Session(line);
    this.longestPoll = line.stallTimeout().dividedBy(2);
  }

  @Override
  public Optional<ReplicaId> identity() {
    return session.identity();
  }

  @Override
  public ReplicaState state(Scope scope, @Nullable ReplicaId peer) {
    return greet(scope, peer, null, Deadline.NONE);
  }

  @Override
  public ReplicaState greet(
      Scope scope, @Nullable ReplicaId peer, @Nullable Mark remembered, Deadline deadline) {
    Response response = session.send(scope, new Call.Greet(peer, remembered), List.of(), deadline);
    ReplicaState state = session.state(scope, response.only(Answer.Standing.class), response);
    lastScope = scope;
    return state;
  }

  @Override
  public Terms terms(Scope asked) {
    return session.terms(asked);
  }

  @Override
  public boolean awaitChanges(
      Scope scope,
      ReplicaId reader,
      List<TableName> tables,
      long tick,
      Duration wait,
      Deadline deadline) {
    long millis = Collections.min(List.of(wait, longestPoll)).toMillis();
    try {
      return ask(scope, new Call.Await(tables, tick, millis), Answer.Flag.class, deadline).value();
    } catch (TryAgainException e) {
      throw e.forHost();
    }
  }

  @Override
  public List<String> check(Scope scope, Additions missing) {
    return missing.isEmpty() && session.servesHub(scope)
        ? List.of()
        : ask(scope, new Call.Check(missing), Answer.Problems.class, Deadline.NONE).problems();
  }

  @Override
  public void prepare(Scope scope, Additions missing, Deadline deadline) {
    if (!missing.isEmpty() || !session.servesHub(scope)) {
      ask(scope, new Call.Prepare(missing), Answer.Done.class, deadline);
    }
  }

  @Override
  public List<Digest> digest(DigestRequest request, Deadline deadline) {
    Call call = new Call.Hash(request.tables(), request.baselineOnly());
    return ask(request.scope(), call, Answer.Digests.class, deadline).digests();
  }

  @Override
  public List<List<Object>> heldKeys(TableSelection table, ReplicaId parent, Deadline deadline) {
    return ask(lastScope(), new Call.ListKeys(table, parent), Answer.Keys.class, deadline).keys();
  }

  @Override
  public ChangeFeed read(ReadRequest request, Deadline deadline) {
    return Download.streamed(session, request, deadline);
  }

  @Override
  public ChangeFeed readWhole(ReadRequest request, Shelf shelf, Deadline deadline) {
    ReplicaId source = identity().orElse(request.receiver());
    return Download.whole(
        session, request, new Spool(shelf, request.scope().name(), source), deadline);
  }

  @Override
  public Receipt apply(ApplyRequest request, ChangeFeed feed, Deadline deadline) {
    return new Upload(session, request, feed, deadline).run();
  }

  @Override
  public boolean confirmHistory(Mark remembered, @Nullable ReplicaId peer, Deadline deadline) {
    return ask(lastScope(), new Call.Confirm(remembered, peer), Answer.Flag.class, deadline)
        .value();
  }

  @Override
  public void acknowledge(Scope scope, ReplicaId reader, List<TableName> tables, long tick) {
    session.acknowledge(scope, reader, tables, tick);
  }

  @Override
  public long keysWanted(TableName table) {
    return session.servesHub(lastScope())
        ? 0
        : ask(lastScope(), new Call.WantKeys(table), Answer.Count.class, Deadline.NONE).value();
  }

  @Override
  public Optional<KeyRange> reserveKeys(
      Scope scope, TableName table, long count, Deadline deadline) {
    return Optional.ofNullable(
        ask(scope, new Call.Reserve(table, count), Answer.Range.class, deadline).keys());
  }

  @Override
  public void useKeys(TableName table, KeyRange range, Deadline deadline) {
    ask(lastScope(), new Call.UseKeys(table, range), Answer.Done.class, deadline);
  }

  @Override
  public void renewIdentity(Deadline deadline) {
    ask(lastScope(), new Call.Renew(), Answer.Done.class, deadline);
  }

  /** Copies a served file, and returns false if it is not there. */
  public boolean fetch(Scope scope, String file, OutputStream to, Deadline deadline)
      throws IOException {
    try (Response response = session.send(scope, new Call.Fetch(file), List.of(), deadline)) {
      boolean found = response.next(Answer.Flag.class).value();
      for (boolean more = found; more; ) {
        byte[] part = Frames.unpack(response.nextFrame(), Allowance.ofHeap());
        to.write(part);
        more = part.length > 0;
      }
      response.end();
      return found;
    } catch (TryAgainException e) {
      throw e.forHost();
    }
  }

  public void close() {
    session.close();
  }

  private Scope lastScope() {
    Scope scope = lastScope;
    InvalidSettingException.check(scope != null, "Ask for the state of a scope first.");
    return requireNonNull(scope);
  }

  private <T extends Record> T ask(Scope scope, Call call, Class<T> answer, Deadline deadline) {
    return session.send(scope, call, List.of(), deadline).only(answer);
  }
}
