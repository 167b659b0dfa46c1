package dev.tidemark.testkit.contract;

import dev.tidemark.api.Side;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.testkit.DatabaseFactory;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The tests that every provider must pass. Extend it, and name the products to pair:
 *
 * <pre>{@code
 * class AcmeContractTest extends ProviderContract {
 *   protected DatabaseFactory hubs() { return new AcmeDatabases(); }
 *   protected DatabaseFactory members() { return new H2Databases(H2SyncProvider::of); }
 * }
 * }</pre>
 *
 * <p>Each topic has a tag, by which it can be run alone.
 */
public abstract class ProviderContract {
  // Hands this suite to the topic that runs inside it.
  @RegisterExtension
  final BeforeEachCallback handOver =
      context -> {
        if (context.getRequiredTestInstance() instanceof Topic topic) {
          topic.open(this);
        }
      };

  /** Creates the suite. */
  protected ProviderContract() {}

  /** Returns the factory of hubs, which are the remote side of most syncs. */
  protected abstract DatabaseFactory hubs();

  /** Returns the factory of members. By default they are of the hubs' product. */
  protected DatabaseFactory members() {
    return hubs();
  }

  /**
   * Returns what an orchestrator is to use for a provider on one of its sides: by default the
   * provider itself. Override it to put a transport in between, which is closed after the test.
   */
  protected SyncProvider connect(SyncProvider provider, Side side) {
    return provider;
  }

  @Nested
  @Tag("provisioning")
  final class Provisioning extends ProvisioningTopic {}

  @Nested
  @Tag("deprovisioning")
  final class Deprovisioning extends DeprovisioningTopic {}

  @Nested
  @Tag("created-tables")
  final class CreatedTables extends CreatedTablesTopic {}

  @Nested
  @Tag("scopes")
  final class Scopes extends ScopesTopic {}

  @Nested
  @Tag("changes")
  final class Changes extends ChangesTopic {}

  @Nested
  @Tag("key-changes")
  final class KeyChanges extends KeyChangesTopic {}

  @Nested
  @Tag("values")
  final class Values extends ValuesTopic {}

  @Nested
  @Tag("directions")
  final class Directions extends DirectionsTopic {}

  @Nested
  @Tag("topologies")
  final class Topologies extends TopologiesTopic {}

  @Nested
  @Tag("conflicts")
  final class Conflicts extends ConflictsTopic {}

  @Nested
  @Tag("resolvers")
  final class Resolvers extends ResolversTopic {}

  @Nested
  @Tag("deleted-parents")
  final class DeletedParents extends DeletedParentsTopic {}

  @Nested
  @Tag("conflict-logs")
  final class ConflictLogs extends ConflictLogsTopic {}

  @Nested
  @Tag("batches")
  final class Batches extends BatchesTopic {}

  @Nested
  @Tag("broken-passes")
  final class BrokenPasses extends BrokenPassesTopic {}

  @Nested
  @Tag("control")
  final class Control extends ControlTopic {}

  @Nested
  @Tag("foreign-keys")
  final class ForeignKeys extends ForeignKeysTopic {}

  @Nested
  @Tag("unique-values")
  final class UniqueValues extends UniqueValuesTopic {}

  @Nested
  @Tag("parking")
  final class Parking extends ParkingTopic {}

  @Nested
  @Tag("first-sync")
  final class FirstSync extends FirstSyncTopic {}

  @Nested
  @Tag("generated-keys")
  final class GeneratedKeys extends GeneratedKeysTopic {}

  @Nested
  @Tag("filters")
  final class Filters extends FiltersTopic {}

  @Nested
  @Tag("moving-rows")
  final class MovingRows extends MovingRowsTopic {}

  @Nested
  @Tag("filtered-uploads")
  final class FilteredUploads extends FilteredUploadsTopic {}

  @Nested
  @Tag("access-tables")
  final class AccessTables extends AccessTablesTopic {}

  @Nested
  @Tag("column-subsets")
  final class ColumnSubsets extends ColumnSubsetsTopic {}

  @Nested
  @Tag("mappings")
  final class Mappings extends MappingsTopic {}

  @Nested
  @Tag("column-merge")
  final class ColumnMerge extends ColumnMergeTopic {}

  @Nested
  @Tag("key-ranges")
  final class KeyRanges extends KeyRangesTopic {}

  @Nested
  @Tag("cleanup")
  final class Cleanup extends CleanupTopic {}

  @Nested
  @Tag("status")
  final class Status extends StatusTopic {}

  @Nested
  @Tag("restores")
  final class Restores extends RestoresTopic {}

  @Nested
  @Tag("rejoining")
  final class Rejoining extends RejoiningTopic {}

  @Nested
  @Tag("verify")
  final class Verify extends VerifyTopic {}

  @Nested
  @Tag("schema-change")
  final class SchemaChange extends SchemaChangeTopic {}

  @Nested
  @Tag("backfills")
  final class Backfills extends BackfillsTopic {}

  @Nested
  @Tag("one-way-columns")
  final class OneWayColumns extends OneWayColumnsTopic {}

  @Nested
  @Tag("migrations")
  final class Migrations extends MigrationsTopic {}

  @Nested
  @Tag("computed-columns")
  final class ComputedColumns extends ComputedColumnsTopic {}

  @Nested
  @Tag("hosts")
  final class Hosts extends HostsTopic {}

  @Nested
  @Tag("live-writers")
  final class LiveWriters extends LiveWritersTopic {}

  @Nested
  @Tag("contention")
  final class Contention extends ContentionTopic {}
}
