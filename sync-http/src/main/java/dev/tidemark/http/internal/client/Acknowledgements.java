package dev.tidemark.http.internal.client;

import dev.tidemark.http.internal.Daemons;
import dev.tidemark.http.internal.message.Request;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Holds acknowledgements back for a moment, so that no sync waits for one, and most go with the
 * next request. One that is lost is repeated by the next sync.
 */
final class Acknowledgements {
  private static final Executor SOON =
      CompletableFuture.delayedExecutor(
          100,
          TimeUnit.MILLISECONDS,
          Executors.newCachedThreadPool(Daemons.named("tidemark-client")));

  private final Set<Request.Acknowledgement> unheard = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean unsent = new AtomicBoolean();

  void add(Request.Acknowledgement note, Runnable sendAlone) {
    unheard.add(note);
    unsent.set(true);
    SOON.execute(() -> {
      if (unsent.get()) {
        sendAlone.run();
      }
    });
  }

  /** Returns those for a request to carry: all that the endpoint may not have dealt with yet. */
  List<Request.Acknowledgement> take() {
    unsent.set(false);
    return List.copyOf(unheard);
  }

  void settle(List<Request.Acknowledgement> carried) {
    carried.forEach(unheard::remove);
  }

  Optional<String> anyScope() {
    return unheard.stream().findAny().map(Request.Acknowledgement::scope);
  }
}
