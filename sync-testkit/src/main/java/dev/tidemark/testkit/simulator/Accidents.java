package dev.tidemark.testkit.simulator;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The backups, restores and copies of a history. A host announces one only where the manual tells
 * it to, unless the step says otherwise: a sync is to notice all others by itself.
 */
final class Accidents implements AutoCloseable {
  private final List<Node> nodes;
  private final Topology topology;
  private final Oracle oracle;
  private final Trace trace;
  private final Map<Integer, Image> backups = new HashMap<>();
  private final Set<Integer> rolledBack = new HashSet<>();
  private final Set<Integer> witnesses = new HashSet<>();

  Accidents(List<Node> nodes, Topology topology, Oracle oracle, Trace trace) {
    this.nodes = nodes;
    this.topology = topology;
    this.oracle = oracle;
    this.trace = trace;
  }

  void backUp(Node node) {
    Image image = imageOf(node);
    trace.note("  " + node.number + " is backed up");
    Optional.ofNullable(backups.put(node.number, image)).ifPresent(Image::close);
  }

  void restore(Line.Restore step) {
    Node node = nodes.get(step.at());
    Image backup = backups.get(node.number);
    if (witnesses.contains(node.number)) {
      return;
    }
    if (step.from() == 0 && backup != null) {
      trace.count(Event.RESTORE);
      replace(node, backup, step.announced() || !isNoticed(node, backup));
    } else if (step.from() > 0 && step.from() <= nodes.size() && step.from() != node.number + 1) {
      Node original = nodes.get(step.from() - 1);
      if (original.database.factory().equals(node.database.factory())
          && original.host.has(List.copyOf(node.host.tables().existing()))) {
        trace.count(Event.CLONE);
        try (Image copy = imageOf(original)) {
          replace(node, copy, step.announced() || !isNoticed(node, original));
        }
      }
    }
  }

  private void replace(Node node, Image image, boolean announced) {
    node.host.end(true);
    Set<List<Object>> before = held(nodes);
    node.restore(image.database(), image.tables());
    oracle.restore(
        node.number,
        image.memory(),
        before,
        held(nodes.stream().filter(other -> !other.equals(node)).toList()),
        held(List.of(node)),
        announced);
    rolledBack.add(node.number);
    if (announced) {
      node.provider.afterRestore();
    } else {
      trace.count(Event.UNANNOUNCED);
      witnesses.addAll(neighbours(node));
    }
    trace.note(
        "  %d goes back to a copy of %d, and is %s"
            .formatted(node.number, image.of(), node.provider.replica().identity()));
  }

  /** It takes neighbours who remember all that they read of it, and who meet only through it. */
  private boolean isNoticed(Node node, Image backup) {
    boolean leaf = neighbours(node).size() == 1;
    return hasWitnesses(node)
        && backup.identity().equals(node.provider.replica().identity())
        && (leaf || !rolledBack.contains(node.number));
  }

  /** A copy of a member is noticed by their hub, and a copy of the hub by the hub itself. */
  private boolean isNoticed(Node copy, Node original) {
    List<Integer> hub = neighbours(copy);
    return hasWitnesses(copy)
        && hub.size() == 1
        && (hub.equals(neighbours(original)) || hub.contains(original.number));
  }

  private boolean hasWitnesses(Node node) {
    boolean tree = topology == Topology.STAR || topology == Topology.TREE || nodes.size() == 2;
    return tree && neighbours(node).stream().noneMatch(rolledBack::contains);
  }

  private List<Integer> neighbours(Node node) {
    List<Integer> neighbours = new ArrayList<>();
    for (int other = 0; other < nodes.size(); other++) {
      if (topology.links(node.number, other, nodes.size())
          || topology.links(other, node.number, nodes.size())) {
        neighbours.add(other);
      }
    }
    return neighbours;
  }

  /** Returns each key and content that one of some replicas holds or has parked. */
  private static Set<List<Object>> held(List<Node> some) {
    Set<List<Object>> held = new HashSet<>();
    for (Node node : some) {
      node.host.end(true);
      node.host.rows().forEach((key, content) -> held.add(List.of(key, content)));
      node.provider
          .parkedRows()
          .list()
          .forEach(row -> held.add(List.of(Key.of(row.table(), row.key()), Content.of(row.row()))));
    }
    return held;
  }

  private Image imageOf(Node node) {
    node.host.end(true);
    return new Image(
        node.number,
        node.database.copy(),
        node.host.tables(),
        oracle.memoryOf(node.number),
        node.provider.replica().identity());
  }

  @Override
  public void close() {
    backups.values().forEach(Image::close);
  }

  private record Image(
      int of,
      TestDatabase database,
      Host.Tables tables,
      Oracle.Memory memory,
      Optional<ReplicaId> identity)
      implements AutoCloseable {
    @Override
    public void close() {
      database.close();
    }
  }
}
