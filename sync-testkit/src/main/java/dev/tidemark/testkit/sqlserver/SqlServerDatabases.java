package dev.tidemark.testkit.sqlserver;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.Placeholder;
import dev.tidemark.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Makes databases on the server that the environment variable {@code TIDEMARK_SQLSERVER_URL} names,
 * and skips the test without it: {@code new SqlServerDatabases(SqlServerSyncProvider::of)}.
 */
public final class SqlServerDatabases implements DatabaseFactory {
  private static final Map<String, Definitions> DEFINITIONS = new ConcurrentHashMap<>();

  private final Function<DataSource, SyncProvider> providers;
  private final boolean readCommittedSnapshot;

  /** Takes the way to make a provider, so that the kit depends on none. */
  public SqlServerDatabases(Function<DataSource, SyncProvider> providers) {
    this(providers, false);
  }

  private SqlServerDatabases(
      Function<DataSource, SyncProvider> providers, boolean readCommittedSnapshot) {
    this.providers = providers;
    this.readCommittedSnapshot = readCommittedSnapshot;
  }

  /** Returns a factory that turns READ_COMMITTED_SNAPSHOT on. On Babelfish it is never off. */
  public SqlServerDatabases withReadCommittedSnapshot() {
    return new SqlServerDatabases(providers, true);
  }

  /** Skips the test if there is no server. */
  public static void assumeServer() {
    Server.shared();
  }

  /** Returns whether the server is Babelfish, or skips the test if there is none. */
  public static boolean isStandIn() {
    return Server.shared().isBabelfish();
  }

  /** Skips the test on Babelfish, with a reason such as "has no temporal tables". */
  public static void assumeRealServer(String whatTheStandInDoes) {
    assumeFalse(isStandIn(), "Babelfish " + whatTheStandInDoes);
  }

  /** Returns the JDBC URL of one of these databases, with the login. */
  public static String urlOf(TestDatabase database) {
    return Server.shared().url(String.valueOf(database.value("SELECT db_name()")));
  }

  @Override
  public String product() {
    return "SQL Server";
  }

  @Override
  public TestDatabase create() {
    Server server = Server.shared();
    String name = "tidemark_" + UUID.randomUUID().toString().substring(0, 8);
    server.createDatabase(name, readCommittedSnapshot);
    return new TestDatabase(
        this,
        name,
        definitionsOf(name).watch(server.connectionsTo(name)),
        () -> {
          DEFINITIONS.remove(name);
          server.dropDatabase(name);
        });
  }

  @Override
  public SyncProvider provider(DataSource dataSource) {
    return providers.apply(dataSource);
  }

  @Override
  public Map<Capability, String> limits() {
    Map<Capability, String> limits = new EnumMap<>(Capability.class);
    limits.put(Capability.CASE_SENSITIVE_NAMES, "the default collation ignores letter case");
    limits.put(Capability.KEY_RANGES, "an inserted key moves the identity past it");
    limits.put(Capability.DISTINCT_TRAILING_SPACES, "every collation pads with spaces");
    if (isStandIn()) {
      limits.put(Capability.SEVEN_DIGIT_FRACTIONS, "Babelfish keeps six digits");
      limits.put(Capability.STORAGE_SIZES, "Babelfish's catalog has no allocation units");
      limits.put(Capability.KEY_SHIFTS, "Babelfish checks keys row by row");
      limits.put(
          Capability.EXACT_TEXT, "Babelfish cannot check a foreign key under such a collation");
      limits.put(Capability.PARTIAL_INDEXES, "Babelfish's catalog hides an index's filter");
    } else if (!readCommittedSnapshot) {
      limits.put(Capability.UNBLOCKED_READS, "it reads with locks");
    }
    return limits;
  }

  private static Definitions definitionsOf(String database) {
    return DEFINITIONS.computeIfAbsent(database, _ -> new Definitions());
  }

  @Override
  public void overwrite(TestDatabase target, TestDatabase source) {
    target.whileDisconnected(() -> {
      Server.shared().dropDatabase(target.name());
      Server.shared().createDatabase(target.name(), readCommittedSnapshot);
    });
    definitionsOf(target.name()).statements().clear();
    definitionsOf(source.name()).statements().forEach(target::runScript);
    RowCopier.copy(source, target);
  }

  @Override
  public Runnable disableTriggers(TestDatabase database, String table) {
    // Babelfish takes ALL to include the triggers behind its foreign keys.
    List<String> triggers =
        database
            .column(
                "SELECT quotename(name) FROM sys.triggers WHERE parent_id = object_id(?)", table)
            .stream()
            .map(name -> " TRIGGER " + name)
            .toList();
    triggers.forEach(trigger -> database.execute("ALTER TABLE " + table + " DISABLE" + trigger));
    return () ->
        triggers.forEach(trigger -> database.execute("ALTER TABLE " + table + " ENABLE" + trigger));
  }

  @Override
  public List<String> renameColumn(String table, String from, String to) {
    return List.of("EXEC sp_rename '%s.%s', '%s', 'COLUMN'".formatted(table, from, to));
  }

  @Override
  public List<String> renameTable(String from, String to) {
    return List.of("EXEC sp_rename '%s', '%s', 'OBJECT'".formatted(from, to));
  }

  @Override
  public List<String> changeType(String table, String column, String type) {
    return List.of("ALTER TABLE %s ALTER COLUMN %s %s".formatted(table, column, type));
  }

  @Override
  public String spell(Placeholder placeholder) {
    return switch (placeholder) {
      case BOOLEAN -> "BIT";
      case DOUBLE -> "FLOAT";
      case TEXT -> "NVARCHAR(%s)";
      case CASELESS_TEXT -> "NVARCHAR(%s) COLLATE Latin1_General_CI_AS";
      case EXACT_TEXT -> "NVARCHAR(%s) COLLATE Latin1_General_CS_AS";
      case CLOB -> "NVARCHAR(MAX)";
      case BLOB -> "VARBINARY(MAX)";
      case TIMESTAMP -> "DATETIME2(6)";
      case TIMESTAMP_DIGITS -> "DATETIME2(%s)";
      case TIMESTAMP_TZ -> "DATETIMEOFFSET(6)";
      case UUID -> "UNIQUEIDENTIFIER";
      case IDENTITY_KEY -> "INTEGER IDENTITY PRIMARY KEY";
      case IDENTITY -> "INTEGER IDENTITY";
      case COMPUTED -> "AS (%s) PERSISTED";
      default -> placeholder.standardSql();
    };
  }

  @Override
  public String withExplicitIdentity(String table, String insert) {
    return "SET IDENTITY_INSERT %1$s ON; %2$s; SET IDENTITY_INSERT %1$s OFF"
        .formatted(table, insert);
  }

  @Override
  public List<String> stampingTrigger(String table, String keyColumn, String stampColumn) {
    return List.of(
        """
        CREATE TRIGGER stamp_%1$s ON %1$s AFTER INSERT, UPDATE AS
        SET NOCOUNT ON;
        IF trigger_nestlevel() > 1 RETURN;
        UPDATE %1$s SET %3$s = datediff_big(microsecond, '20200101', sysutcdatetime())
          + abs(checksum(newid()) %% 1000)
        WHERE %2$s IN (SELECT %2$s FROM inserted)\
        """
            .formatted(table, keyColumn, stampColumn));
  }

  @Override
  public List<String> auditTrigger(String table, String auditTable) {
    return List.of(
        """
        CREATE TRIGGER audit_%1$s ON %1$s AFTER INSERT AS
        SET NOCOUNT ON;
        INSERT INTO %2$s (id) SELECT id FROM inserted\
        """
            .formatted(table, auditTable));
  }

  @Override
  public String triggersAndRoutinesQuery() {
    return "SELECT name FROM sys.triggers UNION ALL SELECT name FROM sys.procedures";
  }

  @Override
  public void runScript(Connection connection, String script) throws SQLException {
    for (String batch : script.split("(?m)^GO$", -1)) {
      if (!batch.isBlank()) {
        Server.run(connection, batch);
      }
    }
  }

  @Override
  public void bind(PreparedStatement statement, int position, @Nullable Object value)
      throws SQLException {
    if (value instanceof LocalTime time) {
      statement.setString(position, DateTimeFormatter.ISO_LOCAL_TIME.format(time));
    } else {
      statement.setObject(position, value);
    }
  }
}
