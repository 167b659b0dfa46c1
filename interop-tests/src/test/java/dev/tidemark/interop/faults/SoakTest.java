package dev.tidemark.interop.faults;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.SyncException;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.faults.Replicas;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Twenty members, sixteen of them filtered, write and sync over a link that keeps failing. All
 * replicas clean up, and members stay away for longer than the retention. The databases are in
 * memory, so the heap includes all that they store.
 */
@Tag("long")
class SoakTest {
  private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("tidemark.seconds", 1200));
  private static final long PACE_MILLIS = Long.getLong("tidemark.pace", 500);
  private static final Duration RETENTION = Duration.ofMillis(40 * PACE_MILLIS);
  private static final int SAMPLES = 40;
  private static final int CUSTOMERS = 80;

  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(8);
  private final Queue<Throwable> surprises = new ConcurrentLinkedQueue<>();
  private final Accounts accounts = new Accounts();
  private final AtomicInteger tokens = new AtomicInteger();
  private final AtomicLong syncs = new AtomicLong();
  private final AtomicLong cuts = new AtomicLong();
  private final AtomicLong absences = new AtomicLong();

  @Test
  void convergesWithFlatHeapAndTracking() throws InterruptedException {
    try (Replicas replicas = Replicas.inMemory(H2SyncProvider::of, 20)) {
      TestDatabase hub = replicas.hub();
      List<SoakMember> members = start(replicas);
      List<Long> heap = new ArrayList<>();
      List<Long> tracking = new ArrayList<>();
      try {
        while (heap.size() < SAMPLES && surprises.isEmpty()) {
          Thread.sleep(LENGTH.toMillis() / SAMPLES);
          Map<Object, Long> rows = trackingRows(replicas);
          tracking.add(rows.values().stream().mapToLong(count -> count).sum());
          System.out.println("Rows of tracking tables: " + rows);
          hub.provider().parkedRows().list().stream()
              .filter(row -> row.parkedAt().plus(RETENTION.multipliedBy(4)).isBefore(Instant.now()))
              .forEach(row -> System.out.println("Long parked: " + row));
          System.gc();
          heap.add(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 10);
        }
      } finally {
        threads.shutdown();
        assertThat(threads.awaitTermination(2, TimeUnit.MINUTES)).isTrue();
      }
      assertThat(surprises).isEmpty();

      settle(hub, members);
      replicas.all().forEach(accounts::collect);
      System.out.printf(
          "%s, %s syncs, %s cut, %s absences%nKiB of heap: %s%nTracking rows: %s%n",
          accounts, syncs, cuts, absences, heap, tracking);
      assertThat(hub.provider().parkedRows().list()).as("parked at the hub").isEmpty();
      members.forEach(member -> member.assertHoldsItsShareOf(hub));
      accounts.assertNothingIsLost(hub);
      // The least, since a collection may leave garbage behind.
      assertThat(quarter(heap, 4).getMin())
          .as("heap")
          .isLessThan(quarter(heap, 2).getMin() * 11 / 10);
      assertThat(quarter(tracking, 4).getAverage())
          .as("tracking rows")
          .isLessThan(1.2 * quarter(tracking, 2).getAverage());
    }
  }

  private List<SoakMember> start(Replicas replicas) {
    TestDatabase hub = replicas.hub();
    Clerk.createTables(hub);
    replicas.all().forEach(Clerk::createJournal);
    List<SoakMember> members = new ArrayList<>();
    for (TestDatabase database : replicas.members()) {
      int number = members.size();
      members.add(
          new SoakMember(
              database,
              number < 16 ? OptionalInt.of(number % Clerk.TENANTS) : OptionalInt.empty()));
      members.get(number).sync(hub.provider());
    }
    every(0.2, new Clerk(hub, tokens::incrementAndGet, tenant -> tenant, CUSTOMERS)::write);
    for (SoakMember member : members) {
      int customers = member.tenant().isEmpty() ? CUSTOMERS : CUSTOMERS / Clerk.TENANTS;
      every(
          1,
          new Clerk(member.database(), tokens::incrementAndGet, member.tenant()::orElse, customers)
              ::write);
      AtomicInteger turnsAway = new AtomicInteger();
      every(4, () -> syncUnlessAway(member, hub, turnsAway));
    }
    for (TestDatabase database : replicas.all()) {
      every(10, () -> accounts.collect(database));
      every(10, () -> database.provider().cleanUp(RETENTION));
    }
    return members;
  }

  private void syncUnlessAway(SoakMember member, TestDatabase hub, AtomicInteger turnsAway) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    if (turnsAway.decrementAndGet() > 0) {
      return;
    }
    if (random.nextInt(100) == 0) {
      turnsAway.set(20); // Twice the retention.
      absences.incrementAndGet();
    }
    FaultyLink link = FaultyLink.to(hub.provider());
    if (random.nextInt(3) == 0) {
      link.failAtMessage(1 + random.nextInt(40));
    }
    try {
      member.sync(link);
      syncs.incrementAndGet();
    } catch (SyncException e) {
      if (!FaultyLink.MESSAGE.equals(e.getMessage())) {
        throw e;
      }
      cuts.incrementAndGet();
    }
  }

  private void every(double paces, Runnable task) {
    long millis = (long) (paces * PACE_MILLIS);
    var _ =
        threads.scheduleWithFixedDelay(
            () -> {
              try {
                task.run();
              } catch (RuntimeException | AssertionError e) {
                surprises.add(e);
              }
            },
            ThreadLocalRandom.current().nextLong(millis),
            millis,
            TimeUnit.MILLISECONDS);
  }

  private static void settle(TestDatabase hub, List<SoakMember> members) {
    long sent = 1;
    for (int round = 0; round < 10 && sent > 0; round++) {
      sent = members.stream().mapToLong(member -> member.sync(hub.provider()).sentRows()).sum();
    }
    assertThat(sent).as("rows sent in the tenth round without writes").isZero();
  }

  private static Map<Object, Long> trackingRows(Replicas replicas) {
    return replicas.all().stream()
        .flatMap(database ->
            database
                .rows(
                    "SELECT table_name, row_count_estimate FROM information_schema.tables WHERE table_schema = 'TIDEMARK' AND row_count_estimate > 0")
                .stream())
        .collect(
            groupingBy(
                table -> table.get(0), TreeMap::new, summingLong(table -> (Long) table.get(1))));
  }

  private static LongSummaryStatistics quarter(List<Long> samples, int which) {
    return samples.subList((which - 1) * SAMPLES / 4, which * SAMPLES / 4).stream()
        .mapToLong(sample -> sample)
        .summaryStatistics();
  }
}
