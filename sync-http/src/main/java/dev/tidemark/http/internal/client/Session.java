package dev.tidemark.http.internal.client;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.SyncTimeoutException;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.protocol.Terms;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.internal.Parameters;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import dev.tidemark.http.internal.message.Offer;
import dev.tidemark.http.internal.message.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes requests, and remembers what their answers need not repeat. The endpoint remembers nothing.
 */
final class Session {
  private static final Logger LOG = LoggerFactory.getLogger("dev.tidemark.http");
  private static final Duration NOTE_TIMEOUT = Duration.ofSeconds(3);

  private final Line line;
  private final Map<String, Memo> memos = new ConcurrentHashMap<>();
  private final Cache<List<Object>, Agreement> agreements =
      Caffeine.newBuilder().maximumSize(64).executor(Runnable::run).build();
  private final Acknowledgements acknowledgements = new Acknowledgements();
  private volatile @Nullable ReplicaId identity;
  private volatile boolean closed;

  Session(Line line) {
    this.line = line;
  }

  Optional<ReplicaId> identity() {
    return Optional.ofNullable(identity);
  }

  Response send(Scope scope, Call call, List<byte[]> frames, Deadline deadline) {
    InvalidSettingException.check(!closed, "The provider has been closed.");
    return send(scope.name(), Parameters.valuesIn(scope), call, frames, deadline);
  }

  private Response send(
      String scope,
      Map<String, List<Object>> parameters,
      Call call,
      List<byte[]> frames,
      Deadline deadline) {
    Memo memo = memos.getOrDefault(scope, Memo.BLANK);
    List<Request.Acknowledgement> carried = acknowledgements.take();
    try {
      List<byte[]> body = new ArrayList<>(frames);
      body.add(
          0,
          Wire.pack(
              new Request(
                  scope, parameters, memo.offerHash(), memo.vectors().keySet(), carried, call)));
      checkSize(body, memo.offer());
      Response response = new Response(line, scope, memo, body, deadline);
      response.awaitHead();
      return response;
    } finally {
      acknowledgements.settle(carried);
    }
  }

  // Here, since the refusal of a body that is still being sent may never be read.
  private void checkSize(List<byte[]> body, @Nullable Offer offer) {
    long bytes = body.stream().mapToLong(frame -> frame.length).sum();
    if (offer != null && bytes > offer.maxRequestBytes()) {
      throw new StoreException(
          "%s takes requests of up to %d bytes, and this one has %d. Lower the batch size, or raise its EndpointLimits."
              .formatted(line.name(), offer.maxRequestBytes(), bytes),
          null,
          false);
    }
  }

  /** Reads the start of a feed. */
  Answer.Opening opening(Scope scope, Response response) {
    Answer.Opening opening = response.next(Answer.Opening.class);
    memos.computeIfPresent(scope.name(), (name, memo) -> memo.withFeed(response.vectorsMet()));
    return opening;
  }

  ReplicaState state(Scope scope, Answer.Standing standing, Response response) {
    Offer offer = Objects.requireNonNullElse(standing.offer(), response.memo().offer());
    Memo memo = new Memo(standing.offerHash(), offer, response.vectorsMet(), Map.of());
    memos.put(scope.name(), memo);
    Mark mark = standing.mark();
    identity = mark == null ? identity : mark.replica();
    Map<TableName, TableState> tables = new HashMap<>();
    for (int i = 0; i < standing.tables().size(); i++) {
      tables.put(offer.schema().tables().get(i).name(), standing.tables().get(i));
    }
    return new ReplicaState(
        agreement(scope, memo, offer).schema().withSlice(standing.slice()),
        mark,
        tables,
        standing.peerMark(),
        standing.resumePoint());
  }

  Terms terms(Scope asked) {
    Memo memo = memos.getOrDefault(asked.name(), Memo.BLANK);
    Offer offer = memo.offer();
    return offer == null ? new Terms(asked, Set.of()) : agreement(asked, memo, offer).terms(asked);
  }

  private Agreement agreement(Scope asked, Memo memo, Offer offer) {
    return agreements.get(
        List.of(memo.offerHash(), asked.name(), asked.includesAllTables(), asked.tables()),
        key -> new Agreement(asked, memo.offerHash(), offer));
  }

  /** Returns whether the endpoint is known to serve a hub, which takes no additions. */
  boolean servesHub(Scope scope) {
    Offer offer = memos.getOrDefault(scope.name(), Memo.BLANK).offer();
    return offer != null && !offer.asMember();
  }

  void acknowledge(Scope scope, ReplicaId reader, List<TableName> tables, long tick) {
    identity()
        .map(id -> new Request.Acknowledgement(scope.name(), reader, tables, new Dot(id, tick)))
        .ifPresent(note -> acknowledgements.add(note, this::sendAcknowledgements));
  }

  private void sendAcknowledgements() {
    long start = System.nanoTime();
    Deadline brief =
        () -> {
          if (System.nanoTime() - start > NOTE_TIMEOUT.toNanos()) {
            throw new SyncTimeoutException("An acknowledgement took too long.");
          }
        };
    try {
      acknowledgements
          .anyScope()
          .ifPresent(scope ->
              send(scope, Map.of(), new Call.Note(), List.of(), brief).only(Answer.Done.class));
    } catch (SyncException e) {
      LOG.debug("An acknowledgement was lost, by {}", e.getClass().getSimpleName());
    }
  }

  void close() {
    closed = true;
    sendAcknowledgements();
  }
}
