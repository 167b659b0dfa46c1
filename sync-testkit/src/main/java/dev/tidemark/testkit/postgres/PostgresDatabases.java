package dev.tidemark.testkit.postgres;

import com.zaxxer.hikari.util.DriverDataSource;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.Placeholder;
import dev.tidemark.testkit.TestDatabase;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import javax.sql.DataSource;

/**
 * Makes databases on the {@link PostgresServer#shared shared server}: {@code new
 * PostgresDatabases(PostgresSyncProvider::of)}.
 */
public final class PostgresDatabases implements DatabaseFactory {
  private final Function<DataSource, SyncProvider> providers;

  /** Takes the way to make a provider, so that the kit depends on none. */
  public PostgresDatabases(Function<DataSource, SyncProvider> providers) {
    this.providers = providers;
  }

  /** Returns the JDBC URL of one of these databases, with the user and the password. */
  public static String urlOf(TestDatabase database) {
    return PostgresServer.shared().url(String.valueOf(database.value("SELECT current_database()")));
  }

  @Override
  public String product() {
    return "PostgreSQL";
  }

  @Override
  public TestDatabase create() {
    PostgresServer server = PostgresServer.shared();
    DatabaseStock stock = server.stock();
    String name = stock == null ? server.createDatabase() : stock.take();
    DataSource connections =
        new DriverDataSource(server.url(name), null, new Properties(), null, null);
    TestDatabase database =
        new TestDatabase(
            this,
            name,
            connections,
            stock == null ? () -> server.dropDatabase(name) : () -> stock.discard(name));
    if (server.hasIcu()) {
      database.execute(
          "CREATE COLLATION caseless"
              + " (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
    }
    return database;
  }

  @Override
  public SyncProvider provider(DataSource dataSource) {
    return providers.apply(dataSource);
  }

  @Override
  public Map<Capability, String> limits() {
    Map<Capability, String> limits =
        new EnumMap<>(
            Map.of(
                Capability.ROW_VERSIONS, "it has no such type",
                Capability.KEY_SHIFTS, "it checks a key that is not deferrable row by row",
                Capability.SEVEN_DIGIT_FRACTIONS, "it counts in microseconds",
                Capability.STORED_OFFSETS, "it stores the instant alone"));
    if (!PostgresServer.shared().hasIcu()) {
      limits.put(Capability.CASELESS_TEXT, "the server was built without ICU");
    }
    return limits;
  }

  @Override
  public void overwrite(TestDatabase target, TestDatabase source) {
    source.whileDisconnected(() ->
        target.whileDisconnected(
            () -> PostgresServer.shared().overwriteDatabase(target.name(), source.name())));
  }

  @Override
  public Runnable disableTriggers(TestDatabase database, String table) {
    List<String> enabling =
        database
            .column(
                """
                SELECT format('ALTER TABLE %s ENABLE %s TRIGGER %I', tgrelid::regclass,
                  CASE tgenabled WHEN 'A' THEN 'ALWAYS' WHEN 'R' THEN 'REPLICA' END, tgname)
                FROM pg_trigger WHERE tgrelid = ?::regclass AND NOT tgisinternal\
                """,
                table)
            .stream()
            .map(String::valueOf)
            .toList();
    database.execute("ALTER TABLE " + table + " DISABLE TRIGGER USER");
    return () -> database.execute(enabling);
  }

  @Override
  public String spell(Placeholder placeholder) {
    return switch (placeholder) {
      case CASELESS_TEXT -> "VARCHAR(%s) COLLATE caseless";
      case CLOB -> "TEXT";
      case BINARY, BLOB -> "BYTEA";
      case COMPUTED -> placeholder.standardSql() + " STORED";
      default -> placeholder.standardSql();
    };
  }

  @Override
  public List<String> stampingTrigger(String table, String keyColumn, String stampColumn) {
    // No two writes get the same microsecond, on this database or another.
    String stamp =
        "NEW.%s := EXTRACT(epoch FROM clock_timestamp()) * 1000000;".formatted(stampColumn);
    return trigger(table, "stamp", "BEFORE INSERT OR UPDATE", stamp);
  }

  @Override
  public List<String> auditTrigger(String table, String auditTable) {
    String audit = "INSERT INTO %s (id) VALUES (NEW.id);".formatted(auditTable);
    return trigger(table, "audit", "AFTER INSERT", audit);
  }

  private static List<String> trigger(String table, String name, String when, String body) {
    return List.of(
        "CREATE FUNCTION %s_%s() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN %s RETURN NEW; END $$"
            .formatted(name, table, body),
        "CREATE TRIGGER %1$s %3$s ON %2$s FOR EACH ROW EXECUTE FUNCTION %1$s_%2$s()"
            .formatted(name, table, when));
  }

  /** The standard views leave out triggers on TRUNCATE. */
  @Override
  public String triggersAndRoutinesQuery() {
    return "SELECT tgname FROM pg_trigger WHERE NOT tgisinternal UNION ALL SELECT routine_name"
        + " FROM information_schema.routines"
        + " WHERE routine_schema NOT IN ('pg_catalog', 'information_schema')";
  }
}
