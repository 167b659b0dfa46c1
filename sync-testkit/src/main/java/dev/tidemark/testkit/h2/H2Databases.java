package dev.tidemark.testkit.h2;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.Placeholder;
import dev.tidemark.testkit.SqlFailure;
import dev.tidemark.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;

/** Makes H2 databases in memory: {@code new H2Databases(H2SyncProvider::of)}. */
public final class H2Databases implements DatabaseFactory {
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final Function<DataSource, SyncProvider> providers;

  /** Takes the way to make a provider, so that the kit depends on none. */
  public H2Databases(Function<DataSource, SyncProvider> providers) {
    this.providers = providers;
  }

  @Override
  public String product() {
    return "H2";
  }

  @Override
  public TestDatabase create() {
    String name = "db" + COUNT.incrementAndGet();
    JdbcDataSource connections = new JdbcDataSource();
    connections.setURL("jdbc:h2:mem:tidemark-" + name);
    try {
      // The database lives for as long as a connection to it is open.
      Connection keeper = connections.getConnection();
      return new TestDatabase(this, name, connections, () -> drop(keeper));
    } catch (SQLException e) {
      throw new SqlFailure("Creating " + name, e);
    }
  }

  private static void drop(Connection keeper) {
    try {
      keeper.close();
    } catch (SQLException e) {
      throw new SqlFailure("Dropping a database", e);
    }
  }

  @Override
  public SyncProvider provider(DataSource dataSource) {
    return providers.apply(dataSource);
  }

  @Override
  public Map<Capability, String> limits() {
    return Map.of(
        Capability.ROW_VERSIONS,
        "it has no such type",
        Capability.STORAGE_SIZES,
        "a database in memory keeps no sizes",
        Capability.PARTIAL_INDEXES,
        "its indexes cover all rows");
  }

  @Override
  public void overwrite(TestDatabase target, TestDatabase source) {
    List<String> script = script(source, "SCRIPT");
    target.execute("DROP ALL OBJECTS");
    target.runScript(String.join("\n", script));
  }

  @Override
  public Runnable disableTriggers(TestDatabase database, String table) {
    List<String> triggers =
        script(database, "SCRIPT NODATA TABLE " + table).stream()
            .filter(statement -> statement.startsWith("CREATE FORCE TRIGGER"))
            .toList();
    for (String trigger : triggers) {
      database.execute(
          trigger.replaceFirst("(?s)CREATE FORCE (.*?\") (BEFORE|AFTER) .*", "DROP $1"));
    }
    return () -> database.execute(triggers);
  }

  private static List<String> script(TestDatabase database, String command) {
    return database.column(command).stream().map(String::valueOf).toList();
  }

  @Override
  public String spell(Placeholder placeholder) {
    return switch (placeholder) {
      case CASELESS_TEXT -> "VARCHAR_IGNORECASE(%s)";
      default -> placeholder.standardSql();
    };
  }

  @Override
  public List<String> stampingTrigger(String table, String keyColumn, String stampColumn) {
    return trigger(table, stampColumn, "BEFORE INSERT, UPDATE", HostTriggers.Stamp.class);
  }

  @Override
  public List<String> auditTrigger(String table, String auditTable) {
    return trigger(table, auditTable, "AFTER INSERT", HostTriggers.Audit.class);
  }

  private static List<String> trigger(String table, String argument, String when, Class<?> body) {
    return List.of(
        "CREATE TRIGGER \"%s:%s\" %s ON %s FOR EACH ROW CALL '%s'"
            .formatted(table, argument, when, table, body.getName()));
  }
}
