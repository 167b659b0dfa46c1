package dev.tidemark.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private static final Scope SHOP = Scope.allTables("shop");

  private final MockClock clock = new MockClock();
  private final MeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);
  private final SyncMetrics metrics = SyncMetrics.in(registry, "member", "laptop");
  private final DatabaseFactory h2 = new H2Databases(H2SyncProvider::of);
  @AutoClose private final TestDatabase hub = h2.create();
  @AutoClose private final TestDatabase laptop = h2.create();

  @BeforeEach
  void fillTheHub() {
    clock.add(Duration.ofMillis(System.currentTimeMillis()));
    hub.execute(
        "CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(200) UNIQUE)",
        "INSERT INTO item VALUES (1, 'tea'), (2, REPEAT('x', 200))");
  }

  @Test
  void countsRowsBytesConflictsAndSyncs() {
    Duration took = sync(hub.provider()).duration();
    assertThat(count("rows", "direction", "download")).isEqualTo(2);
    assertThat(count("bytes", "direction", "download")).isBetween(200.0, 2000.0);

    hub.execute("UPDATE item SET name = 'green tea' WHERE id = 1");
    laptop.execute("UPDATE item SET name = 'black tea' WHERE id = 1");
    took = took.plus(sync(hub.provider()).duration());

    assertThat(count("rows", "direction", "upload")).isEqualTo(1);
    assertThat(count("conflicts", "scope", "shop", "member", "laptop")).isEqualTo(1);
    Timer timer = registry.get("tidemark.sync.duration").tag("exception", "none").timer();
    assertThat(timer.count()).isEqualTo(2);
    assertThat(timer.totalTime(TimeUnit.NANOSECONDS)).isEqualTo((double) took.toNanos());
  }

  @Test
  void parkedRowsRiseAndFall() {
    sync(hub.provider());
    hub.execute("INSERT INTO item VALUES (3, 'pot')");
    laptop.execute("INSERT INTO item VALUES (4, 'pot')");
    sync(hub.provider());
    assertThat(gauge("sync.parked")).isEqualTo(2);

    laptop.execute("UPDATE item SET name = 'jug' WHERE id = 4");
    sync(hub.provider());
    assertThat(gauge("sync.parked")).isZero();
  }

  @Test
  void lagGrowsWhileSyncsFailAndFallsWithTheFirstThatSucceeds() {
    for (int hour = 1; hour <= 2; hour++) {
      FaultyLink link = FaultyLink.to(hub.provider()).failBefore(FaultyLink.Call.READ);
      assertThatThrownBy(() -> sync(link)).isInstanceOf(StoreException.class);
      clock.add(Duration.ofHours(1));
      assertThat(gauge("sync.lag")).isGreaterThanOrEqualTo(hour * 3600);
    }
    assertThat(
            registry
                .get("tidemark.sync.duration")
                .tag("exception", "StoreException")
                .timer()
                .count())
        .isEqualTo(2);

    sync(hub.provider());
    assertThat(gauge("sync.lag")).isLessThan(3600);
  }

  @Test
  void aHubShowsItsBacklogAndItsSlowestMember() {
    ReplicaMetrics.of(hub.provider()).bindTo(registry);
    sync(hub.provider());
    clock.add(Duration.ofHours(2));
    assertThat(gauge("replica.members")).isEqualTo(1);
    assertThat(gauge("replica.lag")).isZero();

    hub.execute("DELETE FROM item WHERE id = 1");
    assertThat(gauge("replica.pending")).as("the cached reading").isZero();
    clock.addSeconds(10);
    assertThat(gauge("replica.pending")).isEqualTo(1);
    assertThat(gauge("replica.lag")).isBetween(3600.0, 3 * 3600.0);

    sync(hub.provider());
    clock.addSeconds(10);
    assertThat(gauge("replica.tombstones")).isEqualTo(1);
    assertThat(gauge("replica.lag")).isZero();
  }

  @Test
  void aDatabaseThatCannotBeReadShowsNoFigure() {
    SyncProvider closed = H2SyncProvider.open("jdbc:h2:mem:");
    closed.close();
    ReplicaMetrics.of(closed).bindTo(registry);
    assertThat(gauge("replica.pending")).isNaN();
  }

  private SyncResult sync(SyncProvider remote) {
    return SyncOrchestrator.between(laptop.provider(), remote)
        .withListener(metrics)
        .synchronize(SHOP);
  }

  private double count(String name, String... tags) {
    return registry.get("tidemark.sync." + name).tags(tags).counter().count();
  }

  private double gauge(String name) {
    return registry.get("tidemark." + name).gauge().value();
  }
}
