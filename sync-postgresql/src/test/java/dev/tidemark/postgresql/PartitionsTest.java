package dev.tidemark.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.IndexRange;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.testkit.SqlRunner;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that come and go with whole tables. */
class PartitionsTest extends SyncFixture {

  @BeforeEach
  void syncOnePartition() {
    scope = Scope.builder("t").tables("t").build();
    hub.execute(
        "CREATE TABLE t (id int, part int, PRIMARY KEY (id, part)) PARTITION BY LIST (part)",
        "CREATE TABLE one PARTITION OF t FOR VALUES IN (1)",
        "INSERT INTO t VALUES (1, 1)");
    sync();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP TABLE one",
        "ALTER TABLE t DETACH PARTITION one",
        "DROP TABLE one; CREATE TABLE one PARTITION OF t FOR VALUES IN (1)",
        "ALTER TABLE t DETACH PARTITION one; DELETE FROM one; ALTER TABLE t ATTACH PARTITION one FOR VALUES IN (1)"
      })
  void aLostPartitionStopsSyncsUntilARepair(String change) {
    hub.execute(change);

    assertThatThrownBy(this::sync)
        .isInstanceOf(ScopeException.class)
        .hasMessageContainingAll("partition of table t was detached or dropped", "repair");

    SyncOrchestrator.between(member.provider(), hub.provider()).repair(scope, Side.REMOTE);
    assertThat(member.count("t")).isZero();
    assertEqualAndQuiet("t");
  }

  @Test
  void aPartitionDroppedInAMigrationTakesItsRowsFromMembers() {
    hub.provider().migrate(() -> hub.execute("DROP TABLE one"));

    sync();

    assertThat(member.count("t")).isZero();
  }

  @Test
  void rowsOfAPartitionThatCameDuringASyncAreNotReadUntilItIsTracked() {
    Dialect dialect = new PostgresDialect();
    SqlTable table =
        dialect.table(hub.jdbc(dialect::readCatalog).tables().get(TableName.of("t")).schema());
    hub.execute("CREATE TABLE two PARTITION OF t FOR VALUES IN (2)", "INSERT INTO t VALUES (1, 2)");
    List<Object[]> row = List.<Object[]>of(new Object[] {2L, 2L});
    List<SqlRunner.Work<?>> uses =
        List.of(
            c -> table.range(c, new IndexRange(List.of("id", "part"), List.of(), null), 9, 999),
            c -> {
              table.match(c, List.of("id", "part"), row, false, (probe, found) -> {});
              return row;
            },
            c -> {
              table.insert(c, row);
              return row;
            });

    uses.forEach(
        use -> assertThatThrownBy(() -> hub.jdbc(use)).hasMessageContaining("new partition"));

    sync();
    hub.execute("TRUNCATE two");
    sync();
    assertEqualAndQuiet("t");
  }

  @Test
  void rowsOfATableThatInheritsStopSyncsUntilItIsInAScope() {
    hub.execute(
        "CREATE TABLE base (id int PRIMARY KEY)",
        "CREATE TABLE heir (PRIMARY KEY (id)) INHERITS (base)");
    scope = Scope.builder("base").tables("base").build();
    sync();
    hub.execute("INSERT INTO heir VALUES (1)");

    assertThatThrownBy(this::sync).hasMessageContaining("heir inherits from the synced table base");

    scope = Scope.builder("base").tables("base", "heir").build();
    sync();
    assertThat(member.count("heir")).isOne();
  }
}
