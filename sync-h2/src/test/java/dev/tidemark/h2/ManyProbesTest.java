package dev.tidemark.h2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ManyProbesTest {
  private final TestDatabase database = new H2Databases(H2SyncProvider::of).create();

  @BeforeEach
  void fill() {
    database.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, half INT, v VARCHAR) AS"
            + " SELECT x, x / 2, REPEAT('v', CASE x WHEN 40 THEN 70000 ELSE 1 END)"
            + " FROM SYSTEM_RANGE(0, 199)");
  }

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void eachProbeFindsItsOwnRowsThoughSomeRepeatOrMiss() {
    long[] probes = new Random(1).longs(150, -10, 110).toArray();
    probes[5] = Long.MAX_VALUE;
    probes[6] = 20;
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < probes.length; i++) {
      if (probes[i] >= 0 && probes[i] < 100) {
        expected.addAll(List.of(i + ": " + 2 * probes[i], i + ": " + (2 * probes[i] + 1)));
      }
    }

    List<String> found = database.jdbc(connection -> match(connection, "HALF", probes, false));

    assertThat(found).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void exactlyTheRowsFoundAreLocked() throws SQLException {
    try (Connection sync = database.dataSource().getConnection()) {
      sync.setAutoCommit(false);
      match(sync, "ID", LongStream.range(100, 200).toArray(), true);

      assertThat(database.column("SELECT id FROM t FOR UPDATE SKIP LOCKED"))
          .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 100).boxed().toList());
    }
  }

  private static List<String> match(
      Connection connection, String column, long[] probes, boolean lock) throws SQLException {
    Dialect dialect = new H2Dialect();
    List<String> found = new ArrayList<>();
    dialect
        .table(dialect.readCatalog(connection).tables().get(TableName.of("T")).schema())
        .match(
            connection,
            List.of(column),
            LongStream.of(probes).mapToObj(value -> new Object[] {value}).toList(),
            lock,
            (probe, row) -> found.add(probe + ": " + row[0]));
    return found;
  }
}
