package dev.tidemark.testkit.simulator;

import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.testkit.DatabaseFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The replicas of one history, and the steps that they can take. */
final class World implements AutoCloseable {
  private static final int FILLED_ROWS = 3;

  private final Line.Setup setup;
  private final Connections connections;
  private final Oracle oracle;
  private final Trace trace;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Line.Write> waiting = new ArrayList<>();
  private final Accidents accidents;
  private int values;

  World(Line.Setup setup, Connections connections, Oracle oracle, Trace trace) {
    this.setup = setup;
    this.connections = connections;
    this.oracle = oracle;
    this.trace = trace;
    this.accidents = new Accidents(nodes, setup.topology(), oracle, trace);
  }

  Schema schema() {
    return setup.schema();
  }

  List<Node> nodes() {
    return nodes;
  }

  Node node(int number) {
    return nodes.get(number);
  }

  SyncProvider remoteOf(Line.Sync sync) {
    return connections.to(node(sync.remote()), sync.local());
  }

  boolean links(int local, int remote) {
    return setup.topology().links(local, remote, nodes.size());
  }

  String freshValue() {
    return "w" + ++values;
  }

  void add(Line.Start start, DatabaseFactory factory) {
    Node node = new Node(nodes.size(), factory.create(), schema(), oracle, trace);
    nodes.add(node);
    if (start != Line.Start.MISSING_TABLES || node.number == 0) {
      node.host.createTables();
    }
    if (start == Line.Start.PROVISIONED) {
      node.provider.provision(schema().scope(0));
      node.host.provisioned(schema().tables());
      trace.note(
          "  "
              + node.number
              + " is provisioned as "
              + node.provider.replica().identity().orElseThrow());
    } else if (start == Line.Start.FILLED) {
      for (Table table : schema().tables()) {
        for (int key = 0; key < FILLED_ROWS; key++) {
          take(new Line.Write(node.number, Line.Action.PUT_COMMON, table, key, 0, true, 0));
        }
      }
      node.host.end(true);
    }
  }

  void take(Line.Step step) {
    if (step instanceof Line.Write write && write.at() < nodes.size()) {
      if (write.during() > 0) {
        waiting.add(write);
      } else {
        write(write);
      }
    } else if (step instanceof Line.End end && end.at() < nodes.size()) {
      node(end.at()).host.end(!end.rollBack());
    } else if (step instanceof Line.CleanUp cleanUp && cleanUp.at() < nodes.size()) {
      cleanUp(node(cleanUp.at()));
    } else if (step instanceof Line.BackUp backUp && backUp.at() < nodes.size()) {
      connections.noteBackUp(backUp.at());
      accidents.backUp(node(backUp.at()));
    } else if (step instanceof Line.Restore restore && restore.at() < nodes.size()) {
      connections.adapt(restore).ifPresent(accidents::restore);
    } else if (step instanceof Line.Restart restart && restart.at() < nodes.size()) {
      connections.close();
      node(restart.at()).restart();
    } else if (step instanceof Line.Sync sync) {
      sync(sync);
      writeWaiting();
    }
  }

  private void write(Line.Write write) {
    node(write.at()).host.write(write, freshValue());
  }

  /** Makes those of the writes that wait for a sync whose moment has come. */
  void writeDuringSync(Predicate<Line.Write> due) {
    for (Line.Write write : waiting.stream().filter(due).toList()) {
      trace.count(Event.WRITE_DURING_SYNC);
      waiting.remove(write);
      write(write);
    }
  }

  private void writeWaiting() {
    waiting.forEach(this::write);
    waiting.clear();
  }

  private void cleanUp(Node node) {
    node.makeWay();
    long purged = node.provider.cleanUp(Duration.ZERO).purgedTombstones();
    trace.note("  " + node.number + " purges " + purged);
    if (purged > 0) {
      trace.count(Event.PURGE);
      oracle.allowForPurge();
    }
  }

  /** Returns the result, or empty if the sync was skipped or broken. */
  Optional<SyncResult> sync(Line.Sync sync) {
    if (!links(sync.local(), sync.remote()) || !hasSource(sync)) {
      return Optional.empty();
    }
    trace.note(LineFormat.print(sync));
    return new Meeting(this, sync, oracle, trace).run();
  }

  /** Only a side that may receive a table can have it created. */
  private boolean hasSource(Line.Sync sync) {
    List<Table> tables = schema().tablesOf(sync.scope());
    return (sync.direction().allows(SyncDirection.UPLOAD) && node(sync.local()).host.has(tables))
        || (sync.direction().allows(SyncDirection.DOWNLOAD)
            && node(sync.remote()).host.has(tables));
  }

  /** Lets the hosts finish. */
  void stopWriting() {
    writeWaiting();
    nodes.forEach(node -> node.host.end(true));
  }

  @Override
  public void close() {
    connections.close();
    accidents.close();
    nodes.forEach(Node::close);
  }
}
