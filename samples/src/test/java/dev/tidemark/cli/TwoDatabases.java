package dev.tidemark.cli;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A hub with two items and an empty laptop, as H2 files. */
abstract class TwoDatabases {
  @TempDir Path folder;
  String hub;
  String laptop;

  @BeforeEach
  void createHub() throws SQLException {
    hub = "jdbc:h2:" + folder.resolve("hub");
    laptop = "jdbc:h2:" + folder.resolve("laptop");
    execute(
        hub,
        "CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(200) UNIQUE)",
        "INSERT INTO item VALUES (1, 'tea'), (2, 'mug')");
  }

  Run sync(String... options) {
    return Run.of(
        Stream.concat(Stream.of("sync", laptop, hub), Stream.of(options)).toArray(String[]::new));
  }

  static void execute(String url, String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  static void dropTriggers(String url) throws SQLException {
    for (String trigger :
        query(url, "SELECT DISTINCT QUOTE_IDENT(trigger_name) FROM information_schema.triggers")) {
      execute(url, "DROP TRIGGER " + trigger);
    }
  }

  static List<String> names(String url) throws SQLException {
    return query(url, "SELECT name FROM item ORDER BY id");
  }

  static List<String> tables(String url) throws SQLException {
    return query(
        url,
        "SELECT table_name FROM information_schema.tables WHERE table_schema <> 'INFORMATION_SCHEMA'");
  }

  static List<String> query(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }
}
