package dev.tidemark.engine.group;

import dev.tidemark.api.Scope;
import dev.tidemark.engine.SyncOrchestrator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One run of a group. Changes are gathered from the lowest tier up, each hub taking its members'
 * one by one in their order, and then spread from the top down, in parallel.
 */
final class GroupRun {
  // Spreading can make news, as a trigger at a member does. Under live writers it may never end.
  private static final int MAX_ROUNDS = 4;

  private final long start = System.nanoTime();
  private final Workers workers;
  private final List<Spoke> spokes = new ArrayList<>();
  private final List<Tier> tiers = new ArrayList<>();

  GroupRun(SyncGroup group, Scope scope, Workers workers) {
    this.workers = workers;
    add(group, scope, Function.identity(), new AtomicLong(), 0);
  }

  private void add(
      SyncGroup group,
      Scope scope,
      Function<SyncOrchestrator, SyncOrchestrator> inherited,
      AtomicLong hubArrivals,
      int depth) {
    if (tiers.size() == depth) {
      tiers.add(new Tier(new ArrayList<>()));
    }
    List<Spoke> ofHub = new ArrayList<>();
    tiers.get(depth).byHub().add(ofHub);
    Function<SyncOrchestrator, SyncOrchestrator> settings = inherited.andThen(group.settings);
    for (GroupMember member : group.members) {
      SyncOrchestrator orchestrator =
          settings
              .andThen(member.settings)
              .apply(SyncOrchestrator.between(member.group.hub, group.hub))
              .withDirection(member.direction)
              .withCancellation(workers.cancellation());
      Scope own = member.scopeAfter(scope, depth > 0);
      Spoke spoke = new Spoke(member, orchestrator, own, hubArrivals);
      spokes.add(spoke);
      ofHub.add(spoke);
      add(member.group, own, settings, spoke.arrivals(), depth + 1);
    }
  }

  GroupResult run() {
    look();
    for (int round = 0; round < MAX_ROUNDS && !isSettled(); round++) {
      gather();
      spread();
    }
    return new GroupResult(
        spokes.stream().map(Spoke::result).toList(),
        isSettled(),
        Duration.ofNanos(System.nanoTime() - start));
  }

  /** A table that one member has may take a look for each tier to get up, and one to get down. */
  private void look() {
    int looks = 0;
    do {
      tiers.forEach(tier -> workers.forEach(tier.spokes().toList(), Spoke::look));
    } while (++looks <= tiers.size() && spokes.stream().anyMatch(Spoke::hasProvisioned));
  }

  private void gather() {
    for (int depth = tiers.size() - 1; depth >= 0; depth--) {
      List<List<Spoke>> queues =
          tiers.get(depth).byHub().stream()
              .map(ofHub -> ofHub.stream().filter(Spoke::hasUploads).toList())
              .filter(queue -> !queue.isEmpty())
              .toList();
      workers.forEach(queues, queue -> queue.forEach(Spoke::sync));
    }
  }

  private void spread() {
    for (Tier tier : tiers) {
      workers.forEach(tier.spokes().filter(Spoke::isBehind).toList(), Spoke::sync);
    }
  }

  private boolean isSettled() {
    return spokes.stream().noneMatch(Spoke::isBehind);
  }

  /** The members at one depth. */
  private record Tier(List<List<Spoke>> byHub) {
    Stream<Spoke> spokes() {
      return byHub.stream().flatMap(List::stream);
    }
  }
}
