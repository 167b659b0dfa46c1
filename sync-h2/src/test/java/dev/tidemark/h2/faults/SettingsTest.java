package dev.tidemark.h2.faults;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.SyncTimeoutException;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.Transaction;
import dev.tidemark.testkit.h2.H2Databases;
import java.time.Duration;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings that hosts put into H2's URL, and that change what its SQL means. */
class SettingsTest {
  private static final Scope SCOPE = Scope.allTables("notes");

  private final H2Databases h2 = new H2Databases(H2SyncProvider::of);
  private final TestDatabase hub = h2.create();

  SettingsTest() {
    hub.execute(
        "CREATE TABLE note (id {identity_key}, code CHAR(4) UNIQUE, body VARCHAR(9), done BOOLEAN, due DATE)",
        "INSERT INTO note VALUES (0, 'a', 'first', TRUE, DATE '2020-01-01'), (2, 'b', NULL, NULL, NULL)");
  }

  @AfterEach
  void close() {
    hub.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;DEFAULT_NULL_ORDERING=HIGH",
        "MODE=MySQL;DATABASE_TO_LOWER=TRUE",
        "MODE=MSSQLServer;DATABASE_TO_UPPER=FALSE;CASE_INSENSITIVE_IDENTIFIERS=TRUE",
        "MODE=Oracle",
        "MODE=DB2",
        "MODE=STRICT",
        "MODE=LEGACY",
        "LAZY_QUERY_EXECUTION=1",
        "IGNORECASE=TRUE;AUTOCOMMIT=OFF"
      })
  void rowsTravelBothWays(String settings) {
    try (TestDatabase member = open(settings)) {
      sync(member).synchronize(SCOPE);
      member.execute(
          "UPDATE note SET body = 'member' WHERE id = 0",
          "INSERT INTO note (code, body) VALUES ('c', 'drawn')");
      hub.execute("DELETE FROM note WHERE id = 2", "INSERT INTO note (id, code) VALUES (-3, 'd')");

      assertThat(sync(member).synchronize(SCOPE).conflictCount()).isZero();

      assertThat(hub.column("SELECT body FROM note ORDER BY code"))
          .containsExactly("member", "drawn", null);
      assertThat(member.column("SELECT id FROM note ORDER BY id"))
          .isEqualTo(hub.column("SELECT id FROM note ORDER BY id"));
      assertThat(sync(member).verify(SCOPE).differingRows()).isZero();
    }
  }

  @Test
  void emptyTextThatOracleModeWouldMakeNullIsParked() {
    try (TestDatabase member = open("MODE=Oracle")) {
      hub.execute("UPDATE note SET body = '' WHERE id = 2");

      SyncResult result = sync(member).synchronize(SCOPE);

      assertThat(result.parkedRows()).isOne();
      assertThat(member.provider().parkedRows().list().getFirst().reason())
          .contains("BODY", "NULL");
    }
  }

  @Test
  @Timeout(25)
  void longLockTimeoutDoesNotKeepASyncWaiting() {
    try (TestDatabase member = open("LOCK_TIMEOUT=30000")) {
      sync(member).synchronize(SCOPE);
      hub.execute("INSERT INTO note (id) VALUES (5)");
      try (Transaction host = member.begin()) {
        host.execute("INSERT INTO note (id) VALUES (5)");

        assertThatThrownBy(() -> sync(member).withTimeout(Duration.ofSeconds(1)).synchronize(SCOPE))
            .isInstanceOf(SyncTimeoutException.class);
      }

      sync(member).synchronize(SCOPE);
      assertThatReplicas(hub, member).haveConverged(SCOPE);
      assertThat(member.number("SELECT LOCK_TIMEOUT()")).isEqualTo(30_000);
    }
  }

  private TestDatabase open(String settings) {
    JdbcDataSource connections = new JdbcDataSource();
    connections.setURL("jdbc:h2:mem:member-of-" + hub.name() + ";" + settings);
    return new TestDatabase(h2, settings, connections, () -> {});
  }

  private SyncOrchestrator sync(TestDatabase member) {
    return SyncOrchestrator.between(member.provider(), hub.provider());
  }
}
