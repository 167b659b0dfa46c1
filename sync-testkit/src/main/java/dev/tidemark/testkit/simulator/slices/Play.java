package dev.tidemark.testkit.simulator.slices;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.ParkedRow;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Row;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.simulator.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One history, played on real databases and then judged. */
final class Play implements AutoCloseable {
  private static final int MOST_ROUNDS = 8;
  private static final int SMALL_BATCH = 100;

  final List<String> trace = Collections.synchronizedList(new ArrayList<>());
  final List<LoggedConflict> logged = new ArrayList<>();

  private @Nullable Backup backup;
  private final Script script;
  private final @Nullable Transport transport;
  private final Map<Integer, SyncProvider> connections = new HashMap<>();
  private final List<Site> sites = new ArrayList<>();
  private final Books books = new Books();
  private final Writer writer = new Writer(books, trace::add);
  private final Tap tap = new Tap(sites);
  private final AtomicLong crossed = new AtomicLong();

  Play(Script script, @Nullable Transport transport) {
    this.script = script;
    this.transport = transport;
  }

  void run(List<DatabaseFactory> factories) {
    for (Script.Seat seat : script.seats()) {
      Site parent = sites.isEmpty() ? null : sites.get(seat.parent());
      Site site =
          new Site("r" + sites.size(), factories.get(seat.product()).create(), parent, seat.reps());
      sites.add(site);
      site.database.execute(Stream.of(Table.values()).map(Table::create).toList());
      trace.add(
          "%s is %s below %s with reps %s"
              .formatted(site, site.database.factory().product(), parent, site.reps));
    }
    writer.fill(sites.getFirst());
    script.steps().forEach(this::take);
    settle();
    judge();
  }

  private void take(Step step) {
    switch (step) {
      case Step.Write write -> {
        tap.look(sites.get(write.node()));
        writer.write(sites.get(write.node()), write);
        tap.look(sites.get(write.node()));
      }
      case Step.Sync sync -> sync(sync);
      case Step.Reassign(int node, Set<Integer> reps) when !sites.get(node).reps.isEmpty() -> {
        trace.add(step.toString());
        sites.get(node).reps = reps;
        sites.get(node).recentReps.addAll(reps);
      }
      case Step.CleanUp(int node) -> {
        trace.add(step.toString());
        sites.get(node).database.provider().cleanUp(Duration.ZERO);
      }
      case Step.BackUp(int node) -> {
        trace.add(step.toString());
        backup = Backup.of(sites.get(node));
      }
      case Step.Restore(int node) when backup != null -> {
        trace.add(step.toString());
        restore(sites.get(node), requireNonNull(backup));
      }
      case Step.Reassign _, Step.Restore _ -> {}
    }
  }

  private void restore(Site site, Backup from) {
    logged.addAll(site.database.provider().conflictLog().list());
    Map<Long, Row> before = site.rows();
    from.restore(site);
    books.restored(
        before,
        site.rows(),
        sites.stream()
            .filter(other -> !other.equals(site))
            .flatMap(other -> other.rows().values().stream())
            .toList());
  }

  private void sync(Step.Sync sync) {
    Site member = sites.get(sync.node());
    Site parent = requireNonNull(member.parent);
    trace.add("%s: sync %s %s %s".formatted(member, sync.direction(), sync.mode(), sync.fault()));
    FaultyLink link = FaultyLink.to(reach(parent, sync.node())).tap(batch -> hear(member, batch));
    switch (sync.fault()) {
      case NONE -> {}
      case CUT_BETWEEN_BATCHES -> link.failAfterBatches(sync.batches());
      case LOST_RECEIPT -> link.failAfter(FaultyLink.Call.APPLY);
      case LOST_ACKNOWLEDGEMENT -> link.failBefore(FaultyLink.Call.ACKNOWLEDGE);
    }
    Step.Write during = sync.during();
    if (during != null) {
      link.before(
          FaultyLink.Call.READ,
          () -> {
            tap.look(parent); // The upload has arrived, and the write may undo it.
            take(during);
          });
    }
    try {
      SyncOrchestrator.between(member.database.provider(), link)
          .withConflictResolver(
              script.membersWin() ? ConflictResolver.localWins() : ConflictResolver.remoteWins())
          .withDirection(sync.direction())
          .withApplyMode(sync.mode())
          .withBatchBytes(SMALL_BATCH)
          .synchronize(member.scope());
      if (sync.direction() != SyncDirection.UPLOAD) {
        member.recentReps.retainAll(member.reps);
      }
    } catch (StoreException e) {
      if (!FaultyLink.MESSAGE.equals(e.getMessage())) {
        throw e;
      }
      trace.add("    cut");
    }
    tap.look(member);
    tap.look(parent);
    tap.check();
  }

  private SyncProvider reach(Site parent, int member) {
    SyncProvider provider = parent.database.provider();
    return transport == null
        ? provider
        : connections.computeIfAbsent(member, _ -> transport.connect(provider, member));
  }

  private void hear(Site member, Batch batch) {
    if (!member.reps.isEmpty()) {
      tap.hear(member, batch);
    }
    crossed.addAndGet(batch.rows());
    batch.sections().stream()
        .flatMap(section -> section.changes().stream())
        .forEach(change -> trace.add("    " + change.values() + " " + change.version().kind()));
  }

  private void settle() {
    trace.add("Writes have stopped.");
    for (int round = 0; round == 0 || crossed.get() > 0; round++) {
      Breach.unless(round < MOST_ROUNDS, "Endless sync", crossed + " rows in the last round");
      crossed.set(0);
      for (int node = 1; node < sites.size(); node++) {
        sync(new Step.Sync(node, SyncDirection.BOTH, ApplyMode.ATOMIC, Step.Fault.NONE, 0, null));
      }
    }
  }

  private void judge() {
    List<ParkedRow> parked = new ArrayList<>();
    for (Site site : sites) {
      List<LoggedConflict> log = site.database.provider().conflictLog().list();
      log.forEach(conflict -> trace.add(site + " logged " + conflict));
      logged.addAll(log);
      List<ParkedRow> here = site.database.provider().parkedRows().list();
      here.forEach(row -> trace.add(site + " parked " + row));
      parked.addAll(here);
    }
    books.audit(sites.getFirst().rows(), logged, parked);
    // Nothing tries a row again whose filtered sender has since taken another identity.
    Set<ReplicaId> present =
        sites.stream()
            .flatMap(site -> site.database.provider().replica().identity().stream())
            .collect(Collectors.toSet());
    parked.removeIf(row -> !present.contains(row.source()));
    Breach.unless(parked.isEmpty(), "Needless parking", parked);
    for (Site member : sites.subList(1, sites.size())) {
      Map<Long, Row> held = member.rows();
      Map<Long, Row> wanted = requireNonNull(member.parent).rowsOf(member.reps);
      for (Long key :
          new TreeSet<>(Stream.concat(held.keySet().stream(), wanted.keySet().stream()).toList())) {
        List<?> is = held.containsKey(key) ? held.get(key).values() : List.of();
        List<?> shouldBe = wanted.containsKey(key) ? wanted.get(key).values() : List.of();
        Breach.unless(
            is.equals(shouldBe), "Wrong slice", member + " has " + is + " for " + shouldBe);
      }
    }
  }

  @Override
  public void close() {
    Optional.ofNullable(backup).ifPresent(Backup::close);
    connections.values().forEach(SyncProvider::close);
    sites.forEach(site -> site.database.close());
  }
}
