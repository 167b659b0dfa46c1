package dev.tidemark.testkit;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.api.SyncProvider;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Makes empty throw-away databases of one product, and tells tests how its SQL differs from the
 * standard. Tests quote names with double quotes, which every product must take.
 */
public interface DatabaseFactory {
  /** Returns the product's name, for messages. */
  String product();

  /**
   * Makes an empty database with its foreign keys enforced. If there is no server, it skips the
   * test by a JUnit assumption.
   */
  TestDatabase create();

  /** Returns a provider over a pool of connections to one of this factory's databases. */
  SyncProvider provider(DataSource dataSource);

  /** Returns what this product lacks, each with the reason that a skipped test gives. */
  Map<Capability, String> limits();

  /**
   * Returns the statements that make a trigger which, on each insert and update, sets a 64-bit
   * integer column of that row to a value that it has not had before.
   */
  List<String> stampingTrigger(String table, String keyColumn, String stampColumn);

  /**
   * Returns the statements that make a trigger which, for each row inserted into a table, inserts
   * its integer key {@code id} into the column {@code id} of another table.
   */
  List<String> auditTrigger(String table, String auditTable);

  /**
   * Makes a database an exact copy of another, as restoring a backup does. Both are of this
   * factory, and neither has a connection in use.
   */
  void overwrite(TestDatabase target, TestDatabase source);

  /** Switches off, or else drops, every trigger of a table. Returns what puts them back exactly. */
  Runnable disableTriggers(TestDatabase database, String table);

  /** Runs statements that fire none of a table's triggers, as a bulk load does. */
  default void withoutTriggers(TestDatabase database, String table, String... statements) {
    Runnable putBack = disableTriggers(database, table);
    try {
      database.execute(statements);
    } finally {
      putBack.run();
    }
  }

  /** Leaves a table without working triggers. */
  default void dropTrackingTrigger(TestDatabase database, String table) {
    disableTriggers(database, table);
  }

  /** Returns the statements that rename a column. */
  default List<String> renameColumn(String table, String from, String to) {
    return List.of("ALTER TABLE %s RENAME COLUMN %s TO %s".formatted(table, from, to));
  }

  /** Returns the statements that rename a table. */
  default List<String> renameTable(String from, String to) {
    return List.of("ALTER TABLE %s RENAME TO %s".formatted(from, to));
  }

  /** Returns the statements that give a nullable column a wider type. */
  default List<String> changeType(String table, String column, String type) {
    return List.of(
        "ALTER TABLE %s ALTER COLUMN %s SET DATA TYPE %s".formatted(table, column, type));
  }

  /**
   * Returns the statements that give a table another primary key, by building it anew.
   *
   * @param columns the definitions of all its columns
   */
  default List<String> changePrimaryKey(String table, String columns, String keyColumns) {
    List<String> statements = new ArrayList<>();
    statements.add("CREATE TABLE rebuilt (%s, PRIMARY KEY (%s))".formatted(columns, keyColumns));
    statements.add("INSERT INTO rebuilt SELECT * FROM " + table);
    statements.add("DROP TABLE " + table);
    statements.addAll(renameTable("rebuilt", table));
    return statements;
  }

  /** Returns a placeholder's SQL, with {@code %s} for its argument. */
  default String spell(Placeholder placeholder) {
    return placeholder.standardSql();
  }

  /** Returns SQL that runs an insert which gives the table's identity column a value. */
  default String withExplicitIdentity(String table, String insert) {
    return insert;
  }

  /**
   * Returns the statements that create two tables which refer to each other.
   *
   * @param first the first table's name
   * @param firstColumns its columns and constraints, without the foreign key to the second
   * @param foreignKey that key, as {@code FOREIGN KEY (a) REFERENCES b (c)}
   * @param createSecond the statement that creates the second table
   */
  default List<String> createCycle(
      String first, String firstColumns, String foreignKey, String createSecond) {
    return List.of(
        "CREATE TABLE " + first + " (" + firstColumns + ")",
        createSecond,
        "ALTER TABLE " + first + " ADD " + foreignKey);
  }

  /** Returns a query whose rows name the database's triggers and routines. */
  default String triggersAndRoutinesQuery() {
    return "SELECT trigger_name FROM information_schema.triggers"
        + " UNION ALL SELECT routine_name FROM information_schema.routines";
  }

  /** Runs a provisioning script as an administrator's tool would. */
  default void runScript(Connection connection, String script) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(script);
    }
  }

  /**
   * Reads a column as the Java type that {@link dev.tidemark.api.schema.ValueKind} lists for it.
   */
  default @Nullable Object read(ResultSet row, int column) throws SQLException {
    return JdbcValues.read(row, column);
  }

  /** Binds a value of one of those types, or an {@code Integer}, as a host would. */
  default void bind(PreparedStatement statement, int position, @Nullable Object value)
      throws SQLException {
    statement.setObject(position, value);
  }

  /** Returns whether the product has a capability. */
  default boolean has(Capability capability) {
    return !limits().containsKey(capability);
  }

  /** Skips the running test, with the reason, unless the product has these capabilities. */
  default void assume(Capability... capabilities) {
    for (Capability capability : capabilities) {
      assumeTrue(
          has(capability),
          () -> product() + " lacks " + capability + ": " + limits().get(capability));
    }
  }
}
