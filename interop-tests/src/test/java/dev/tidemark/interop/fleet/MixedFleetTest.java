package dev.tidemark.interop.fleet;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.group.GroupResult;
import dev.tidemark.engine.group.MemberResult;
import dev.tidemark.engine.group.SyncGroup;
import dev.tidemark.engine.snapshot.SnapshotWriter;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.postgresql.PostgresSyncProvider;
import dev.tidemark.sqlite.SqliteSyncProvider;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import dev.tidemark.testkit.postgres.PostgresDatabases;
import dev.tidemark.testkit.sqlite.SqliteDatabases;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One product's snapshot fills every product, and the replicas then sync as a group. */
class MixedFleetTest {
  private static final Scope SHOP = Scope.builder("shop").tables("line", "sale").build();
  private static final Map<String, DatabaseFactory> PRODUCTS =
      Map.of(
          "H2", new H2Databases(H2SyncProvider::of),
          "PostgreSQL", new PostgresDatabases(PostgresSyncProvider::of),
          "SQLite", new SqliteDatabases(SqliteSyncProvider::of));

  private final List<TestDatabase> databases = new ArrayList<>();

  @AfterEach
  void dropDatabases() {
    databases.forEach(TestDatabase::close);
  }

  @ParameterizedTest
  @ValueSource(strings = {"H2", "PostgreSQL", "SQLite"})
  void filledReplicasCatchUpWithNothingResent(String product, @TempDir Path folder) {
    TestDatabase hub = create(product);
    hub.execute(
        "CREATE TABLE sale (id {int} PRIMARY KEY, note {text(20)})",
        "CREATE TABLE line (qty {int}, n {int}, sale_id {int} REFERENCES sale (id), PRIMARY KEY (sale_id, n))");
    hub.fill("INSERT INTO sale VALUES (?, ?)", 1, 50, id -> List.of(id, "søld " + id));
    hub.fill("INSERT INTO line VALUES (?, 1, ?)", 1, 50, id -> List.of(2 * id, id));
    SnapshotWriter writer = SnapshotWriter.of(hub.provider(), SHOP);
    writer.writeTo(folder);
    hub.execute(
        "DELETE FROM line WHERE sale_id = 1",
        "DELETE FROM sale WHERE id = 1",
        "UPDATE line SET qty = 0 WHERE sale_id = 2");
    assertThat(writer.writeTo(folder).writtenRows()).isEqualTo(3);

    SyncGroup group = SyncGroup.around(hub.provider());
    try (SyncSnapshot snapshot = SyncSnapshot.in(folder)) {
      for (String name : new TreeSet<>(PRODUCTS.keySet())) {
        TestDatabase member = create(name);
        assertThat(snapshot.fill(member.provider(), SHOP).downloadedRows()).isEqualTo(98);
        assertThat(SyncSnapshot.isReady(member.provider(), SHOP)).isTrue();
        member.update("UPDATE sale SET note = ? WHERE id = ?", name, databases.size());
        group = group.withMember(name, member.provider());
      }
    }
    GroupResult result = group.synchronize(SHOP);

    assertThat(result.isConverged()).isTrue();
    assertThat(result.conflictCount()).isZero();
    for (MemberResult member : result.members()) {
      assertThat(member.syncs().stream().mapToLong(SyncResult::sentRows).sum()).isEqualTo(3);
    }
    assertThatReplicas(databases).haveEqualRows("sale", "line");
  }

  private TestDatabase create(String product) {
    TestDatabase database = PRODUCTS.get(product).create();
    databases.add(database);
    return database;
  }
}
