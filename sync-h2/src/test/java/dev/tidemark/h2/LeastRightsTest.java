package dev.tidemark.h2;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** After an administrator has run the script, syncing needs no right to change the schema. */
class LeastRightsTest {
  private static final Scope ALL = Scope.allTables("all");

  private final DatabaseFactory h2 = new H2Databases(H2SyncProvider::of);
  @AutoClose private final TestDatabase hub = h2.create();
  @AutoClose private final TestDatabase member = h2.create();

  @BeforeEach
  void createTablesAndUsers() {
    hub.execute(
        "CREATE TABLE city (id {identity_key}, name {text(40)} UNIQUE)",
        "INSERT INTO city (name) VALUES ('Oslo'), ('Bern')",
        "CREATE USER syncer PASSWORD 'secret'",
        "CREATE USER clerk PASSWORD 'secret'",
        "GRANT SELECT, INSERT, UPDATE, DELETE ON city TO syncer",
        "GRANT SELECT, INSERT, UPDATE, DELETE ON city TO clerk");
  }

  @Test
  void userWithRightsToRowsAloneSyncsAndSettlesConflicts() {
    hub.runScript(hub.provider().provisioningScript(ALL));
    hub.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON SCHEMA tidemark TO syncer");

    try (SyncProvider restricted = H2SyncProvider.open(url(), "syncer", "secret")) {
      SyncOrchestrator pair = SyncOrchestrator.between(member.provider(), restricted);
      assertThat(pair.synchronize(ALL).downloadedRows()).isEqualTo(2);
      hub.execute("UPDATE city SET name = 'hub' WHERE id = 1");
      member.execute(
          "UPDATE city SET name = 'member' WHERE id = 1",
          "DELETE FROM city WHERE id = 2",
          "INSERT INTO city (name) VALUES ('Riga')");

      assertThat(pair.synchronize(ALL).conflictCount()).isOne();
      restricted.conflictLog().reinstate(restricted.conflictLog().list().getFirst().id());
      hub.execute("INSERT INTO city (name) VALUES ('Rome')");
      pair.synchronize(ALL);
      restricted.cleanUp(Duration.ZERO);

      assertThat(member.column("SELECT name FROM city ORDER BY id"))
          .containsExactly("member", "Riga", "Rome");
      assertThatReplicas(hub, member).haveEqualRows("city");
      assertThat(pair.synchronize(ALL).sentRows()).isZero();
    }
  }

  @Test
  void writerNeedsNoRightToTheTrackingTables() throws SQLException {
    SyncOrchestrator pair = SyncOrchestrator.between(member.provider(), hub.provider());
    pair.synchronize(ALL);

    try (Connection clerk = DriverManager.getConnection(url(), "clerk", "secret");
        Statement statement = clerk.createStatement()) {
      statement.execute("INSERT INTO city (name) VALUES ('Riga')");
      statement.execute("UPDATE city SET name = 'Berne' WHERE id = 2");
      statement.execute("DELETE FROM city WHERE id = 1");
    }

    assertThat(pair.synchronize(ALL).downloadedRows()).isEqualTo(3);
    assertThatReplicas(hub, member).haveEqualRows("city");
  }

  @Test
  void userWhoMayNotProvisionIsToldOfTheScript() {
    List<String> objects = hub.structure().objects();

    try (SyncProvider restricted = H2SyncProvider.open(url(), "syncer", "secret")) {
      assertThatThrownBy(() -> restricted.provision(ALL))
          .isInstanceOf(SyncException.class)
          .hasMessageContaining("provisioningScript");
    }

    assertThat(hub.structure().objects()).isEqualTo(objects);
  }

  private String url() {
    return hub.jdbc(connection -> connection.getMetaData().getURL());
  }
}
