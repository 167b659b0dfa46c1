package dev.tidemark.testkit.sqlite;

import com.zaxxer.hikari.util.DriverDataSource;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.Placeholder;
import dev.tidemark.testkit.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Makes SQLite databases in temporary files: {@code new SqliteDatabases(SqliteSyncProvider::of)}.
 */
public final class SqliteDatabases implements DatabaseFactory {
  private static final Path MEMORY = Path.of("/dev/shm");
  private static final long ROOM_BYTES = 4L << 30;
  private static final String FILE = "test.db";
  private static final String SETTINGS =
      "?journal_mode=wal&synchronous=off&foreign_keys=on&busy_timeout=30000";

  private final Function<DataSource, SyncProvider> providers;

  /** Takes the way to make a provider, so that the kit depends on none. */
  public SqliteDatabases(Function<DataSource, SyncProvider> providers) {
    this.providers = providers;
  }

  @Override
  public String product() {
    return "SQLite";
  }

  @Override
  public TestDatabase create() {
    try {
      Path folder =
          hasRoomInMemory()
              ? Files.createTempDirectory(MEMORY, "tidemark-")
              : Files.createTempDirectory("tidemark-");
      String url = "jdbc:sqlite:" + folder.resolve(FILE) + SETTINGS;
      DataSource connections = new DriverDataSource(url, null, new Properties(), null, null);
      return new TestDatabase(this, "" + folder.getFileName(), connections, () -> drop(folder));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // A sync waits for the disk at each commit, which would be most of a test's time.
  private static boolean hasRoomInMemory() {
    return Files.isWritable(MEMORY) && MEMORY.toFile().getUsableSpace() > ROOM_BYTES;
  }

  private static void drop(Path folder) {
    try {
      for (String suffix : List.of("", "-wal", "-shm")) {
        Files.deleteIfExists(folder.resolve(FILE + suffix));
      }
      Files.delete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public SyncProvider provider(DataSource dataSource) {
    return providers.apply(dataSource);
  }

  @Override
  public Map<Capability, String> limits() {
    return Map.of(
        Capability.CONCURRENT_WRITERS, "it has one writer at a time",
        Capability.SCHEMAS, "it has none",
        Capability.CASE_SENSITIVE_NAMES, "its names ignore letter case",
        Capability.COMPUTED_KEYS, "a generated column cannot be in the primary key",
        Capability.ROW_VERSIONS, "it has no such type",
        Capability.IDENTITY_OUTSIDE_KEY, "it draws numbers for the rowid alone",
        Capability.KEY_RANGES, "it always draws above the greatest key",
        Capability.KEY_SHIFTS, "it checks a key row by row",
        Capability.ENFORCED_LENGTHS, "it ignores a column's size",
        Capability.TRUNCATE, "it has no such statement");
  }

  @Override
  public void overwrite(TestDatabase target, TestDatabase source) {
    Object file = source.value("SELECT file FROM pragma_database_list WHERE name = 'main'");
    target.runScript("restore from '" + file + "'"); // The driver's own command.
  }

  @Override
  public Runnable disableTriggers(TestDatabase database, String table) {
    List<List<@Nullable Object>> triggers =
        database.rows(
            "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name = ?"
                + " COLLATE NOCASE ORDER BY rowid",
            table);
    triggers.forEach(trigger -> database.execute("DROP TRIGGER \"" + trigger.get(0) + "\""));
    return () -> triggers.forEach(trigger -> database.execute(String.valueOf(trigger.get(1))));
  }

  /** A column takes values of any size as it is. */
  @Override
  public List<String> changeType(String table, String column, String type) {
    return List.of();
  }

  @Override
  public String spell(Placeholder placeholder) {
    return switch (placeholder) {
      case INT -> "INT"; // An INTEGER PRIMARY KEY would draw numbers.
      case DECIMAL -> "DECIMAL_TEXT(%s)";
      case CASELESS_TEXT -> "VARCHAR(%s) COLLATE NOCASE";
      case TIMESTAMP_TZ -> "DATETIMEOFFSET(6)";
      case IDENTITY_KEY -> "INTEGER PRIMARY KEY AUTOINCREMENT";
      case COMPUTED -> placeholder.standardSql() + " STORED";
      default -> placeholder.standardSql();
    };
  }

  @Override
  public List<String> stampingTrigger(String table, String keyColumn, String stampColumn) {
    // A trigger does not fire itself, and the stamps of two writes differ but for a 1 in 2^62.
    return Stream.of("INSERT", "UPDATE")
        .map(event ->
            ("CREATE TRIGGER stamp_%1$s_%4$s AFTER %4$s ON %1$s"
                    + " BEGIN UPDATE %1$s SET %3$s = abs(random() / 2) WHERE %2$s = NEW.%2$s; END")
                .formatted(table, keyColumn, stampColumn, event))
        .toList();
  }

  @Override
  public List<String> auditTrigger(String table, String auditTable) {
    return List.of(
        "CREATE TRIGGER audit_%1$s AFTER INSERT ON %1$s BEGIN INSERT INTO %2$s (id) VALUES (NEW.id); END"
            .formatted(table, auditTable));
  }

  @Override
  public List<String> createCycle(
      String first, String firstColumns, String foreignKey, String createSecond) {
    return List.of(
        "CREATE TABLE " + first + " (" + firstColumns + ", " + foreignKey + ")", createSecond);
  }

  @Override
  public String triggersAndRoutinesQuery() {
    return "SELECT name FROM sqlite_master WHERE type = 'trigger'";
  }

  @Override
  public @Nullable Object read(ResultSet row, int column) throws SQLException {
    return SqliteValues.read(row, column);
  }

  @Override
  public void bind(PreparedStatement statement, int position, @Nullable Object value)
      throws SQLException {
    statement.setObject(position, SqliteValues.toStore(value));
  }
}
