package dev.tidemark.http.internal.server;

import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.http.internal.Daemons;
import dev.tidemark.http.internal.message.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The long polls of one scope. However many there are, one thread asks the database for them. */
final class Watch {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(25);
  private static final long POLL_MILLIS = 40;

  private final Supplier<ReplicaState> states;
  private final int mostWaiters;
  private final ScheduledExecutorService timer = Daemons.timer("tidemark-watch");
  private final List<Waiter> waiters = new ArrayList<>();
  private final AtomicBoolean poked = new AtomicBoolean();
  private @Nullable ScheduledFuture<?> polling;

  Watch(Supplier<ReplicaState> states, int mostWaiters) {
    this.states = states;
    this.mostWaiters = mostWaiters;
  }

  /** Returns whether there may be changes, once there may be or the time is up. */
  synchronized CompletableFuture<Boolean> await(Call.Await call, Set<TableName> tables) {
    if (waiters.size() >= mostWaiters) {
      throw Refusal.overloaded(mostWaiters + " callers are waiting for changes, its limit");
    }
    long millis = Math.min(call.millis(), LONGEST_WAIT.toMillis());
    Waiter waiter =
        new Waiter(
            tables,
            call.tick(),
            System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Math.max(0, millis)),
            new CompletableFuture<>());
    waiters.add(waiter);
    if (polling == null) {
      polling = timer.scheduleWithFixedDelay(this::poll, 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }
    return waiter.news;
  }

  /** Looks at once, since an upload has been applied. */
  void poke() {
    if (!waiting().isEmpty() && poked.compareAndSet(false, true)) {
      timer.execute(this::poll);
    }
  }

  private synchronized List<Waiter> waiting() {
    waiters.removeIf(waiter -> waiter.news.isDone());
    if (waiters.isEmpty() && polling != null) {
      polling.cancel(false);
      polling = null;
    }
    return List.copyOf(waiters);
  }

  private void poll() {
    poked.set(false);
    List<Waiter> waiting = waiting();
    if (waiting.isEmpty()) {
      return;
    }
    long now = System.nanoTime();
    Predicate<Waiter> hasNews = look(waiting.stream().mapToLong(Waiter::tick).min().orElseThrow());
    for (Waiter waiter : waiting) {
      boolean news = hasNews.test(waiter);
      if (news || now - waiter.until >= 0) {
        waiter.news.complete(news);
      }
    }
  }

  private Predicate<Waiter> look(long earliestTick) {
    ReplicaState state;
    try {
      state = states.get();
    } catch (RuntimeException e) {
      return waiter -> true; // Their next call meets the failure, and reports it.
    }
    List<TableName> changed =
        state.tables().keySet().stream()
            .filter(table -> state.hasChangesAfter(earliestTick, List.of(table)))
            .toList();
    Mark mark = state.mark();
    return waiter ->
        mark == null
            || mark.tick() < waiter.tick
            || state.hasChangesAfter(
                waiter.tick, changed.stream().filter(waiter.tables::contains).toList());
  }

  private record Waiter(
      Set<TableName> tables, long tick, long until, CompletableFuture<Boolean> news) {}
}
