package dev.tidemark.testkit.simulator;

import dev.tidemark.api.Row;
import dev.tidemark.testkit.SqlRunner;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The application at one replica. It tells the oracle of every row that its SQL changes. */
final class Host {
  private final int number;
  private final TestDatabase database;
  private final Schema schema;
  private final Oracle oracle;
  private final Trace trace;
  private final Set<Table> existing = EnumSet.noneOf(Table.class);
  private final Set<Table> tracked = EnumSet.noneOf(Table.class);
  private final Set<Table> written = EnumSet.noneOf(Table.class);
  private final List<Runnable> onCommit = new ArrayList<>();
  private @Nullable Transaction transaction;

  Host(int number, TestDatabase database, Schema schema, Oracle oracle, Trace trace) {
    this.number = number;
    this.database = database;
    this.schema = schema;
    this.oracle = oracle;
    this.trace = trace;
  }

  void createTables() {
    schema.tables().forEach(table -> database.execute(schema.create(table)));
    existing.addAll(schema.tables());
  }

  void provisioned(List<Table> tables) {
    existing.addAll(tables);
    tracked.addAll(tables);
  }

  Tables tables() {
    return new Tables(Set.copyOf(existing), Set.copyOf(tracked));
  }

  void restore(Tables tables) {
    existing.clear();
    existing.addAll(tables.existing());
    tracked.clear();
    tracked.addAll(tables.tracked());
  }

  boolean has(List<Table> tables) {
    return existing.containsAll(tables);
  }

  boolean isInTransaction() {
    return transaction != null;
  }

  /** Returns whether a sync that wrote these tables might wait for the open transaction. */
  boolean blocks(Collection<Table> tables) {
    return written.stream().anyMatch(table -> tables.stream().anyMatch(table::sharesLocksWith));
  }

  void write(Line.Write write, String freshValue) {
    if (!existing.contains(write.table())) {
      return;
    }
    boolean staysOpen = write.open() || transaction != null;
    Transaction sql = transaction == null ? database.begin() : transaction;
    transaction = sql;
    written.add(write.table());
    List<Table> affected = existing.stream().filter(write.table()::sharesLocksWith).toList();
    Map<Key, Content> before = read(sql, affected);
    new Statements(sql, schema, before).run(write, freshValue);
    report(before, read(sql, affected));
    if (!staysOpen) {
      end(true);
    }
  }

  private void report(Map<Key, Content> before, Map<Key, Content> after) {
    Set<Key> keys = new LinkedHashSet<>(before.keySet());
    keys.addAll(after.keySet());
    for (Key key : keys) {
      Content old = before.getOrDefault(key, Content.ABSENT);
      Content now = after.getOrDefault(key, Content.ABSENT);
      if (!old.equals(now)) {
        trace.count(Event.WRITE);
        trace.note("  %d writes %s: %s -> %s".formatted(number, key, old, now));
        onCommit.add(oracle.write(number, key, old, now, tracked.contains(key.table())));
      }
    }
  }

  /** Ends the open transaction, if there is one. */
  void end(boolean commit) {
    if (transaction == null) {
      return;
    }
    try (Transaction ending = transaction) {
      transaction = null;
      trace.note("  " + number + (commit ? " commits" : " rolls back"));
      if (commit) {
        ending.commit();
        onCommit.forEach(Runnable::run);
      }
    }
    onCommit.clear();
    written.clear();
  }

  Map<Key, Content> rows() {
    return read(database, existing);
  }

  private static Map<Key, Content> read(SqlRunner sql, Collection<Table> tables) {
    Map<Key, Content> rows = new LinkedHashMap<>();
    for (Table table : tables) {
      for (Row row : sql.query("select id, v, ref from " + table + " order by id")) {
        rows.put(Key.of(table.name(), row), Content.of(row));
      }
    }
    return rows;
  }

  record Tables(Set<Table> existing, Set<Table> tracked) {}
}
