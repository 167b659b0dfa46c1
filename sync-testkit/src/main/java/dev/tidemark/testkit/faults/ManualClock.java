package dev.tidemark.testkit.faults;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.jdbc.JdbcSyncProvider;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;

/** A clock that stands still until it is moved, forwards or backwards. Thread-safe. */
public final class ManualClock extends Clock {
  private final AtomicReference<Instant> now;
  private final ZoneId zone;

  private ManualClock(AtomicReference<Instant> now, ZoneId zone) {
    this.now = now;
    this.zone = zone;
  }

  /** Returns a clock that shows a time, at UTC. */
  public static ManualClock at(Instant time) {
    return new ManualClock(new AtomicReference<>(time), ZoneOffset.UTC);
  }

  /** Moves the clock, backwards if the duration is negative. */
  public void advance(Duration duration) {
    now.updateAndGet(time -> time.plus(duration));
  }

  /** Returns a database's provider {@link JdbcSyncProvider#withClock with this clock}. */
  public SyncProvider drive(SyncProvider provider) {
    if (provider instanceof JdbcSyncProvider jdbc) {
      return jdbc.withClock(this);
    }
    throw new IllegalArgumentException(
        "Only a database's own provider takes a clock, not a " + provider.getClass().getName());
  }

  @Override
  public Instant instant() {
    return requireNonNull(now.get());
  }

  @Override
  public ZoneId getZone() {
    return zone;
  }

  /** Returns a view in another zone, which moves with this clock. */
  @Override
  public Clock withZone(ZoneId other) {
    return new ManualClock(now, other);
  }
}
