package dev.tidemark.samples;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The sizes that the manual's page on Azure SQL Data Sync says are no limit. */
class BeyondDataSyncLimitsTest {
  private final DatabaseFactory h2 = new H2Databases(H2SyncProvider::of);
  @AutoClose private final TestDatabase hub = h2.create();
  @AutoClose private final TestDatabase member = h2.create();

  @Test
  @Tag("long")
  void aTableOfOverAThousandColumnsWithLongNamesAndABinaryKeyIsInSixScopes() {
    String table = "t".repeat(120);
    String column = "c".repeat(120);
    String columns =
        IntStream.range(0, 1010).mapToObj(i -> column + i + " INT").collect(joining(", "));
    hub.execute("CREATE TABLE " + table + " (id VARBINARY(8) PRIMARY KEY, " + columns + ")");

    for (int scope = 0; scope < 6; scope++) {
      hub.execute("INSERT INTO %s (id, %s1009) VALUES (X'0%d', 1)".formatted(table, column, scope));
      assertThat(sync("scope " + scope).sentRows()).isEqualTo(1);
    }
    member.execute("UPDATE " + table + " SET " + column + "1009 = 2");

    assertThat(sync("scope 0").uploadedRows()).isEqualTo(6);
    assertThatReplicas(hub, member).haveEqualRows(table);
  }

  @Test
  void aRowOfOver24MegabytesSyncs() {
    hub.execute(
        "CREATE TABLE file (id INT PRIMARY KEY, content BLOB)",
        "INSERT INTO file VALUES (1, STRINGTOUTF8(REPEAT('0123456789', 2600000)))");
    sync("files");
    assertThat(member.value("SELECT OCTET_LENGTH(content) FROM file")).isEqualTo(26_000_000L);
  }

  private SyncResult sync(String scope) {
    return SyncOrchestrator.between(member.provider(), hub.provider())
        .synchronize(Scope.allTables(scope));
  }
}
