package dev.tidemark.h2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.h2.engine.Constants;
import org.junit.jupiter.api.Test;

class FilledLogsTest {
  @Test
  void snapshotSeesTheLogsAsTheyWereWhenItFirstAsked() throws SQLException {
    try (TestDatabase database = new H2Databases(H2SyncProvider::of).create();
        Connection snapshot = database.dataSource().getConnection()) {
      database.execute(
          "CREATE TABLE a (id INT PRIMARY KEY)", "CREATE TABLE b (id INT PRIMARY KEY)");
      database.provider().provision(Scope.allTables("all"));
      database.execute("INSERT INTO a VALUES (1)");
      snapshot.setTransactionIsolation(Constants.TRANSACTION_SNAPSHOT);
      snapshot.setAutoCommit(false);
      assertThat(filledLogs(snapshot)).matches("\\[LOG_A_\\d+]");

      database.provider().cleanUp(Duration.ZERO);
      database.execute("INSERT INTO b VALUES (1)");

      assertThat(filledLogs(snapshot)).matches("\\[LOG_A_\\d+]");
      assertThat(Jdbc.queryLong(snapshot, "SELECT COUNT(*) FROM b")).isZero();
      assertThat(database.jdbc(FilledLogsTest::filledLogs)).matches("\\[LOG_B_\\d+]");
    }
  }

  private static String filledLogs(Connection connection) throws SQLException {
    return Jdbc.query(connection, Routine.FILLED_LOGS.call(), row -> row.getString(1)).getFirst();
  }
}
