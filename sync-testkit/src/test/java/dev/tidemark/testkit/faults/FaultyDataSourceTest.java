package dev.tidemark.testkit.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultyDataSourceTest {
  private final TestDatabase database = new H2Databases(_ -> null).create();
  private final FaultyDataSource faulty = FaultyDataSource.over(database.dataSource());

  @AfterEach
  void close() {
    database.close();
  }

  @ParameterizedTest
  @CsvSource({
    "ERROR, 0, true",
    "OUT_OF_MEMORY, 0, true",
    "DISCONNECT, 0, false",
    "LOST_ANSWER, 1, false"
  })
  void commitFailsAsTheFaultSays(Fault fault, long rowsKept, boolean livesOn) throws SQLException {
    database.execute("CREATE TABLE note (id INT)");
    faulty.failAt(1, JdbcCall::isCommit, fault);
    try (Connection connection = faulty.getConnection()) {
      connection.setAutoCommit(false);
      Jdbc.execute(connection, "INSERT INTO note VALUES (1)");

      assertThatThrownBy(connection::commit).hasMessage(FaultyDataSource.MESSAGE);

      assertThat(database.count("note")).isEqualTo(rowsKept);
      assertThat(faulty.openConnections()).isOne();
      if (livesOn) {
        assertThat(Jdbc.queryLong(connection, "SELECT COUNT(*) FROM note")).isOne();
      } else {
        assertThatThrownBy(connection::rollback).isInstanceOf(SQLException.class);
      }
    }
    assertThat(faulty.openConnections()).isZero();
    assertThat(faulty.alteredConnections()).isEqualTo(livesOn ? 1 : 0);
  }

  @Test
  void everyCallCountsAndOnlyOneFails() throws SQLException {
    faulty.failAt(5, Fault.ERROR);
    try (Connection connection = faulty.getConnection()) {
      assertThatThrownBy(() -> Jdbc.queryLong(connection, "SELECT 7"))
          .isInstanceOf(SQLException.class);

      assertThat(faulty.failedCall()).contains(new JdbcCall("getLong", "SELECT 7"));
      assertThat(Jdbc.queryLong(connection, "SELECT 7")).isEqualTo(7);
    }
  }
}
