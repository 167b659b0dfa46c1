package dev.tidemark.testkit.simulator;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.ParkedRow;
import dev.tidemark.api.SyncDirection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Ends a history: syncs until all is silent, and then checks what the replicas hold. */
final class Ending {
  private static final int MAX_ROUNDS = 20;
  private static final int MAX_REPAIRS = 5;
  private static final int UNUSED_REFS = 100;

  private final World world;
  private final Oracle oracle;
  private final Trace trace;
  private final List<Line.Sync> round = new ArrayList<>();

  Ending(History history, World world, Oracle oracle, Trace trace) {
    this.world = world;
    this.oracle = oracle;
    this.trace = trace;
    Policy policy = Policy.REMOTE_WINS;
    Set<Line.Sync> narrow = new LinkedHashSet<>();
    for (Line.Step step : history.steps()) {
      if (step instanceof Line.Sync sync) {
        policy = sync.policy();
        if (sync.scope() != 0 && world.links(sync.local(), sync.remote())) {
          narrow.add(plain(sync.local(), sync.remote(), sync.scope(), policy));
        }
      }
    }
    round.addAll(narrow);
    for (int local = 0; local < world.nodes().size(); local++) {
      for (int remote = 0; remote < world.nodes().size(); remote++) {
        if (world.links(local, remote) && (local > remote || !world.links(remote, local))) {
          round.add(plain(local, remote, 0, policy));
        }
      }
    }
  }

  private static Line.Sync plain(int local, int remote, int scope, Policy policy) {
    return new Line.Sync(
        local,
        remote,
        scope,
        SyncDirection.BOTH,
        policy,
        ApplyMode.ATOMIC,
        false,
        Line.Fault.NONE,
        0,
        0,
        0);
  }

  /** Only a clash of unique values may leave rows parked, and only until the hosts remove it. */
  void run() {
    world.stopWriting();
    for (int repairs = 0; ; repairs++) {
      trace.note("Writes stop");
      syncUntilSilent();
      List<ParkedRow> parked =
          world.nodes().stream()
              .flatMap(node -> node.provider.parkedRows().list().stream())
              .toList();
      checkRows(parked);
      if (parked.isEmpty()) {
        return;
      }
      if (!world.schema().hasUniqueColumn() || repairs == MAX_REPAIRS) {
        throw new Violation(Violation.Kind.NEEDLESS_PARKING, parked.toString());
      }
      removeClashes();
    }
  }

  private void syncUntilSilent() {
    for (int i = 0; i < MAX_ROUNDS; i++) {
      long moved = 0;
      for (Line.Sync sync : round) {
        moved +=
            world
                .sync(sync)
                .map(result ->
                    result.sentRows()
                        + result.uploadedRows()
                        + result.downloadedRows()
                        + result.conflictCount())
                .orElse(1L);
      }
      if (moved == 0) {
        return;
      }
    }
    throw new Violation(Violation.Kind.ENDLESS_SYNC, "rows move after " + MAX_ROUNDS + " rounds");
  }

  private void checkRows(List<ParkedRow> parked) {
    Map<Key, Set<Content>> surviving = new HashMap<>();
    List<Map<Key, Content>> replicas = new ArrayList<>();
    for (Node node : world.nodes()) {
      Map<Key, Content> rows = node.host.rows();
      trace.note("  " + node.number + " holds " + rows);
      rows.forEach((key, content) -> oracle.known(node.number, key, content));
      rows.keySet().forEach(key -> surviving.put(key, new HashSet<>()));
      replicas.add(rows);
    }
    Set<Key> exempt = new HashSet<>();
    parked.forEach(row -> exempt.add(Key.of(row.table(), row.key())));
    surviving.forEach((key, contents) -> {
      List<Content> held =
          replicas.stream().map(rows -> rows.getOrDefault(key, Content.ABSENT)).toList();
      contents.addAll(held);
      if (contents.size() > 1 && !exempt.contains(key)) {
        throw new Violation(Violation.Kind.DIVERGENCE, key + " is " + held);
      }
    });
    for (ParkedRow row : parked) {
      surviving
          .computeIfAbsent(
              Key.of(row.table(), row.key()), key -> new HashSet<>(Set.of(Content.ABSENT)))
          .add(Content.of(row.row()));
    }
    oracle.checkNothingLost(
        (key, content) -> surviving.getOrDefault(key, Set.of(Content.ABSENT)).contains(content));
  }

  /** Each host that has parked rows gives its own parents unique values that no others have. */
  private void removeClashes() {
    for (Node node : world.nodes()) {
      if (!node.parked().isEmpty()) {
        for (Key key : node.host.rows().keySet()) {
          if (key.table() == Table.PARENT) {
            int ref = UNUSED_REFS + key.id();
            world.take(
                new Line.Write(node.number, Line.Action.PUT, key.table(), key.id(), ref, false, 0));
          }
        }
      }
    }
  }
}
