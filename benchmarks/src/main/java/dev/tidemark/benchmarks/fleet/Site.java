package dev.tidemark.benchmarks.fleet;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.benchmarks.database.Sql;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/** One database, with its provider and a connection of its host. */
record Site(String url, SyncProvider provider, Connection host) {

  void createTable(String table, int rows) throws SQLException {
    execute("CREATE TABLE " + table + " (id INT PRIMARY KEY, amount INT, note VARCHAR(40))");
    insert(table, 1, rows);
  }

  void insert(String table, int firstId, int rows) throws SQLException {
    execute(
        IntStream.range(firstId, firstId + rows)
            .mapToObj(id -> "(%d, %d, 'Written as row %d')".formatted(id, id % 97, id))
            .collect(joining(", ", "INSERT INTO " + table + " VALUES ", "")));
  }

  void execute(String sql) throws SQLException {
    Sql.execute(host, sql);
  }

  List<String> rows(String table) throws SQLException {
    return Jdbc.query(
        host,
        "SELECT id, amount, note FROM " + table + " ORDER BY id",
        row -> row.getInt(1) + " " + row.getInt(2) + " " + row.getString(3));
  }

  /** Throws unless this has so many rows, and each of the others has the same. */
  void checkEqual(List<Site> others, String table, int count) throws SQLException {
    List<String> expected = rows(table);
    for (Site other : others) {
      if (expected.size() != count || !expected.equals(other.rows(table))) {
        throw new IllegalStateException("The databases have not converged in table " + table + ".");
      }
    }
  }
}
