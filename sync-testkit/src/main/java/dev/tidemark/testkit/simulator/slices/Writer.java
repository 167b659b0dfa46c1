package dev.tidemark.testkit.simulator.slices;

import dev.tidemark.api.Row;
import dev.tidemark.testkit.SqlRunner;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The host applications. They write with plain SQL, and enter each write in the books. */
final class Writer {
  private final Books books;
  private final Consumer<String> trace;
  private int stamps;

  Writer(Books books, Consumer<String> trace) {
    this.books = books;
    this.trace = trace;
  }

  /** Gives the hub the rows that it has before it is provisioned. */
  void fill(Site hub) {
    for (Table table : Table.values()) {
      for (int i = 0; i < Script.FIRST_ROWS; i++) {
        insert(
            hub.database,
            table.key(i),
            i % Script.REPS,
            table.parent == null ? null : table.parent.key(i));
      }
    }
  }

  void write(Site site, Step.Write write) {
    Map<Long, Row> rows = site.rows();
    Table table = write.table();
    Long parent =
        table.parent == null ? null : next(rows, table.parent, write.parent(), true).orElse(null);
    Optional<Long> found =
        next(rows, table, write.row(), write.operation() != Step.Operation.INSERT);
    found.ifPresent(key -> {
      site.database.inTransaction(sql -> write(sql, write, rows, key, parent));
      Row now = site.rows().get(key);
      trace.accept(
          "%s: %s %s %s -> %s"
              .formatted(site, write.operation(), table, key, now == null ? "gone" : now.values()));
    });
  }

  private void write(
      SqlRunner sql, Step.Write write, Map<Long, Row> rows, long key, @Nullable Long parent) {
    switch (write.operation()) {
      case INSERT -> insert(sql, key, write.rep(), parent);
      case EDIT_A -> edit(sql, rows, key, "a");
      case EDIT_B -> edit(sql, rows, key, "b");
      case MOVE -> {
        sql.update(
            "UPDATE " + write.table() + " SET rep = ?, ref = ? WHERE id = ?",
            write.rep(),
            parent,
            key);
        edit(sql, rows, key, "a");
      }
      case DELETE -> delete(sql, rows, key);
    }
  }

  private void insert(SqlRunner sql, long key, int rep, @Nullable Long parent) {
    sql.update(
        "INSERT INTO " + Table.of(key) + " VALUES (?, ?, ?, ?, ?)",
        key,
        rep,
        parent,
        stamp(null),
        stamp(null));
    books.inserted(key);
  }

  private void edit(SqlRunner sql, Map<Long, Row> rows, long key, String column) {
    sql.update(
        "UPDATE " + Table.of(key) + " SET " + column + " = ? WHERE id = ?",
        stamp(Objects.requireNonNull(rows.get(key)).get(column)),
        key);
  }

  private void delete(SqlRunner sql, Map<Long, Row> rows, long key) {
    rows.forEach((child, row) -> {
      if (Objects.equals(row.get("ref"), key)) {
        delete(sql, rows, child);
      }
    });
    sql.update("DELETE FROM " + Table.of(key) + " WHERE id = ?", key);
    books.deleted(key, Objects.requireNonNull(rows.get(key)));
  }

  private String stamp(@Nullable Object replaced) {
    String stamp = "w" + ++stamps;
    books.wrote(stamp, replaced);
    return stamp;
  }

  /** Returns the first key that is taken, or free, going round from a number. */
  private static Optional<Long> next(Map<Long, Row> rows, Table table, int number, boolean taken) {
    int keys = 4 * Script.FIRST_ROWS;
    return IntStream.range(0, keys)
        .mapToObj(distance -> table.key((number + distance) % keys))
        .filter(key -> rows.containsKey(key) == taken)
        .findFirst();
  }
}
