package dev.tidemark.testkit.simulator;

import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.ParkedRow;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.TestDatabase;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;

/** One replica: a database, its host and its provider. */
final class Node implements AutoCloseable {
  final int number;
  final Host host;
  final TestDatabase database;
  SyncProvider provider;

  @SuppressWarnings(
      "ThreadLocalUsage") // It keeps one node's action from the threads that read ahead.
  private final ThreadLocal<Runnable> onStatement = ThreadLocal.withInitial(() -> () -> {});

  private long lastLogged;

  Node(int number, TestDatabase database, Schema schema, Oracle oracle, Trace trace) {
    this.number = number;
    this.database = database;
    this.host = new Host(number, database, schema, oracle, trace);
    this.provider = open();
  }

  private SyncProvider open() {
    DataSource watched =
        Spy.answers(
            DataSource.class,
            database.dataSource(),
            Connection.class,
            connection -> Spy.before(Connection.class, connection, this::calling));
    return database.factory().provider(watched);
  }

  void restart() {
    provider.close();
    provider = open();
  }

  /** Replaces the database under the open provider. What its log holds has been judged already. */
  void restore(TestDatabase copy, Host.Tables tables) {
    database.restore(copy);
    host.restore(tables);
    lastLogged = 0;
    newlyLogged();
  }

  private void calling(String method) {
    if (method.endsWith("Statement") || method.equals("commit")) {
      onStatement.get().run();
    }
  }

  /** Does some work, running an action before each statement that the provider makes for it. */
  <T> T betweenStatements(Runnable action, Supplier<T> work) {
    onStatement.set(action);
    try {
      return work.get();
    } finally {
      onStatement.remove();
    }
  }

  boolean hasOneWriter() {
    return !database.factory().has(Capability.CONCURRENT_WRITERS);
  }

  /** Where the provider could only wait for the host's transaction, the host commits first. */
  void makeWay() {
    if (hasOneWriter()) {
      host.end(true);
    }
  }

  /** Returns the conflicts that were logged since the last call. */
  List<LoggedConflict> newlyLogged() {
    List<LoggedConflict> entries = provider.conflictLog().list(lastLogged, Integer.MAX_VALUE);
    entries.forEach(entry -> lastLogged = entry.id());
    return entries;
  }

  Map<Key, ParkedRow> parked() {
    Map<Key, ParkedRow> parked = new HashMap<>();
    provider.parkedRows().list().forEach(row -> parked.put(Key.of(row.table(), row.key()), row));
    return parked;
  }

  @Override
  public void close() {
    try (database;
        var _ = provider) {
      host.end(false);
    }
  }
}
