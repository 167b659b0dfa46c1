package dev.tidemark.engine.jdbc;

import static java.util.stream.Collectors.toSet;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tidemark.api.CleanupResult;
import dev.tidemark.api.ConflictLog;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.Migration;
import dev.tidemark.api.ParkedRows;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.ReplicaStatus;
import dev.tidemark.api.Retention;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.TrackingEstimate;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.internal.admin.Cleanup;
import dev.tidemark.engine.internal.admin.Deprovisioner;
import dev.tidemark.engine.internal.admin.JdbcConflictLog;
import dev.tidemark.engine.internal.admin.JdbcParkedRows;
import dev.tidemark.engine.internal.admin.Migrator;
import dev.tidemark.engine.internal.admin.Provisioner;
import dev.tidemark.engine.internal.admin.Roster;
import dev.tidemark.engine.internal.admin.Statuses;
import dev.tidemark.engine.internal.admin.TrackingRestorer;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import java.time.Clock;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A provider over a JDBC database. Each database's module extends it with its {@link Dialect}. */
public abstract class JdbcSyncProvider implements SyncProvider {
  private final Database database;
  private final Replica replica;
  private final @Nullable HikariDataSource ownPool;

  /** Uses the host's data source, which must lend two connections at a time, and leaves it open. */
  protected JdbcSyncProvider(Dialect dialect, DataSource dataSource) {
    this(dialect, dataSource, null);
  }

  /** Opens a pool of its own, from {@link #pool}. */
  protected JdbcSyncProvider(Dialect dialect, HikariConfig pool) {
    this(dialect, Pools.open(dialect, pool));
  }

  private JdbcSyncProvider(Dialect dialect, HikariDataSource pool) {
    this(dialect, pool, pool);
  }

  private JdbcSyncProvider(
      Dialect dialect, DataSource dataSource, @Nullable HikariDataSource ownPool) {
    this(new Database(dialect, dataSource, Clock.systemUTC()), ownPool);
  }

  private JdbcSyncProvider(Database database, @Nullable HikariDataSource ownPool) {
    this.database = database;
    this.replica = new JdbcReplica(database);
    this.ownPool = ownPool;
  }

  /** Returns the settings of a provider's own pool, to which a dialect may add. */
  protected static HikariConfig pool(String url, @Nullable String user, @Nullable String password) {
    return Pools.settings(url, user, password);
  }

  /**
   * Returns a provider over the same connections that dates ticks, conflicts and parked rows by
   * another clock, and measures a retention by it. The time of a host's write is always the
   * database's own. Close either provider, or both.
   */
  public final SyncProvider withClock(Clock clock) {
    return new JdbcSyncProvider(database.withClock(clock), ownPool) {};
  }

  @Override
  public final void provision(Scope scope) {
    Provisioner provisioner = new Provisioner(database, asNamedHere(scope), Deadline.NONE);
    provisioner.checkAlone();
    provisioner.provision(Additions.NONE);
  }

  @Override
  public final String provisioningScript(Scope scope) {
    Provisioner provisioner = new Provisioner(database, asNamedHere(scope), Deadline.NONE);
    provisioner.checkAlone();
    return provisioner.script();
  }

  /** A host may hand either side a scope that maps names, and the names tell which side this is. */
  private Scope asNamedHere(Scope scope) {
    KnownSchema known = database.schema();
    Scope local = scope.forLocalSide();
    return known.view(local).schema().listed().size() > known.view(scope).schema().listed().size()
        ? local
        : scope;
  }

  @Override
  public final void deprovision(Scope scope) {
    Deprovisioner.run(database, scope, false);
  }

  @Override
  public final void forceDeprovision(Scope scope) {
    Deprovisioner.run(database, scope, true);
  }

  @Override
  public final Knowledge knowledge(Scope scope) {
    ReplicaState state = replica.state(scope, null);
    return (state.mark() != null ? state : replica.state(scope.forLocalSide(), null)).knowledge();
  }

  @Override
  public final CleanupResult cleanUp(Retention retention) {
    return Cleanup.run(database, retention);
  }

  @Override
  public final ReplicaStatus status() {
    return Statuses.read(database);
  }

  @Override
  public final void retire(ReplicaId member) {
    new Roster(database).retire(member);
  }

  @Override
  public final List<TrackingEstimate> estimateTracking(Scope scope) {
    new Provisioner(database, asNamedHere(scope), Deadline.NONE).checkAlone();
    return Statuses.estimate(database, asNamedHere(scope));
  }

  @Override
  public final void migrate(Migration migration) {
    Migrator.run(
        database,
        database.schema().hostTables().stream().map(TableSchema::name).collect(toSet()),
        migration);
  }

  @Override
  public final void migrate(List<String> tables, Migration migration) {
    Migrator.run(database, Migrator.named(database.schema(), tables), migration);
  }

  @Override
  public final void restoreTracking() {
    TrackingRestorer.restoreAll(database);
  }

  @Override
  public final ConflictLog conflictLog() {
    return new JdbcConflictLog(database);
  }

  @Override
  public final ParkedRows parkedRows() {
    return new JdbcParkedRows(database);
  }

  @Override
  public final Replica replica() {
    return replica;
  }

  @Override
  public final void close() {
    if (ownPool != null) {
      ownPool.close();
    }
  }
}
