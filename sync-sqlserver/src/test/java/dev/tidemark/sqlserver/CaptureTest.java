package dev.tidemark.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.Transactions;
import dev.tidemark.testkit.SqlFailure;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.Transaction;
import dev.tidemark.testkit.sqlserver.SqlServerDatabases;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the triggers log, and how the log is read. */
class CaptureTest extends DialectFixture {
  private Capture capture;

  @BeforeEach
  void trackTable() {
    database.execute(
        "create table t (k nvarchar(9) primary key, v nvarchar(9), rep int, cache int, notes ntext, b varbinary(4), z datetimeoffset(3))",
        "insert into t values ('a', 'x', 1, 0, 'n', 0x01, '2020-01-01T10:00:00+00:00')");
    capture = track("t", List.of("rep"), Set.of("cache"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "v = 'X'",
        "v = 'x '",
        "v = null",
        "rep = 2",
        "notes = 'm'",
        "b = 0x0100",
        "z = '2020-01-01T11:00:00+01:00'"
      })
  void theSmallestChangeIsLoggedWithTheOldWatchedValue(String assignment) {
    database.execute("update t set " + assignment);
    assertThat(entries()).containsExactly("0 true [a, 1]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v = v", "k = k", "cache = 5"})
  void anUpdateThatChangesNothingSyncedIsNotLogged(String assignment) {
    database.execute("update t set " + assignment);
    assertThat(entries()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"b", "A", "a "})
  void aChangedKeyIsADeleteAndAnInsert(String key) {
    database.update("update t set k = ?", key);
    assertThat(entries())
        .containsExactlyInAnyOrder("-1 false [a, 1]", "1 true [" + key + ", null]");
  }

  @Test
  void aWriteToAColumnAddedLaterIsLoggedWithoutATime() {
    database.execute("alter table t add later int", "update t set later = 1");

    assertThat(entries()).containsExactly("0 true [a, 1]");
    assertThat(database.column("select written_at from tidemark.log_t_7"))
        .containsExactly(Capture.FILLED);
  }

  @Test
  void watchedColumnsMayBeWidenedWhileTheHostWrites() {
    database.execute(
        "create table u (id int primary key, code varchar(2), price decimal(3,1))",
        "insert into u values (1, 'a', 1.5)");
    List<String> watched = List.of("code", "price");
    track("u", watched, Set.of());

    database.execute(
        "alter table u alter column code nvarchar(20)",
        "alter table u alter column price decimal(12,3)",
        "update u set code = N'much longer Ω', price = 123456789.125",
        "update u set price = 0.125");
    database.execute(
        DIALECT.ddl().startCapture(captureOf(described("u").schema(), watched, Set.of())));
    database.execute("delete from u");

    assertThat(database.rows("select old_2, old_3 from tidemark.log_u_7 where operation = -1"))
        .containsExactly(TestDatabase.row("much longer Ω", new BigDecimal("0.125")));
  }

  @Test
  void aWriteToAnIgnoredColumnUnderANewNameIsLogged() {
    database.execute("exec sp_rename 't.cache', 'later', 'COLUMN'", "update t set later = 1");
    assertThat(entries()).containsExactly("0 true [a, 1]");
  }

  @Test
  void theHostsRowLimitDoesNotCutTheLogShort() {
    database.execute("set rowcount 1; update t set k = 'b'; set rowcount 0");
    assertThat(entries()).hasSize(2);
  }

  @Test
  void truncateIsRefused() {
    assertThatThrownBy(() -> database.execute("truncate table t")).isInstanceOf(SqlFailure.class);
    assertThat(database.count("t")).isOne();
  }

  @Test
  void onlyMutedWritesStayOutOfTheLog() {
    write(connection -> {
      DIALECT.transactions().mute(connection, capture);
      Jdbc.execute(connection, "insert into t (k) values ('muted')");
      DIALECT.transactions().mute(connection, null);
      Jdbc.execute(connection, "insert into t (k) values ('heard')");
    });
    assertThat(entries()).containsExactly("1 true [heard, null]");
  }

  @Test
  void aDisabledTriggerIsMissingFromTheCatalog() {
    Object stamp = database.jdbc(DIALECT::catalogStamp);
    assertThat(described("t").trackingTriggers()).isEqualTo(DIALECT.ddl().triggerNames(capture));
    assertThat(described("t").hasHostTriggers()).isFalse();

    database.execute("alter table t disable trigger tidemark_t_7_update");

    assertThat(described("t").trackingTriggers()).hasSize(3).doesNotContain("tidemark_t_7_update");
    assertThat(database.jdbc(DIALECT::catalogStamp)).isNotEqualTo(stamp);
  }

  @Test
  void stoppingLeavesNothingBehind() {
    database.execute(DIALECT.ddl().startCapture(capture));
    database.execute(DIALECT.ddl().stopCapture(capture));
    database.execute(DIALECT.ddl().dropTrackingTable(capture.log().name()));
    database.execute(DIALECT.ddl().uninstall());
    assertThat(database.structure().objects())
        .noneMatch(name -> name.contains("tidemark") || name.startsWith("t_"));
    database.execute("truncate table t");
  }

  @Test
  void exactlyTheGivenEntriesAreDeleted() {
    database.fill("insert into t (k) values (?)", 1, 50, i -> List.of("k" + i));
    PendingLog log = DIALECT.pendingLog(capture);
    List<Object> ids = new ArrayList<>();
    write(connection -> log.scan(connection, (id, operation, time, exists, values) -> ids.add(id)));
    database.execute("delete from t where k = 'a'");

    write(connection -> log.delete(connection, ids));

    assertThat(entries()).containsExactly("-1 false [a, 1]");
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.EnumSource(Transactions.Access.class)
  void anOpenWriterIsNeitherSeenNorWaitedFor(Transactions.Access access) {
    try (Transaction open = database.begin()) {
      open.execute("insert into t (k) values ('open')");
      assertThat(hasEntries(access)).isFalse();
      database.execute("insert into t (k) values ('done')");

      assertThat(hasEntries(access)).isTrue();
      assertThat(entries(access)).containsExactly("1 true [done, null]");
    }
  }

  @Test
  void theScanForLockingReadsFindsTheSameEntries() {
    database.execute(
        "update t set k = 'A'", "update t set v = 'y'", "insert into t (k) values ('b')");
    String scan = new SqlServerPendingLog(DIALECT, capture).lockingScanQuery();

    List<String> found =
        database.rows(scan).stream()
            .map(row -> row.get(1) + " " + row.get(3).equals(1L) + " " + row.subList(4, 6))
            .toList();

    assertThat(found).hasSize(4).containsExactlyInAnyOrderElementsOf(entries());
  }

  @Test
  void aLockingScanLeavesTheEntriesOfAHeldRowForLater() {
    SqlServerDatabases.assumeRealServer("never reads with locks");
    database.execute("insert into t (k) values ('held'), ('free')");
    try (Transaction open = database.begin()) {
      open.execute("update t set v = 'y' where k = 'held'");

      assertThat(entries()).containsExactly("1 true [free, null]");
      assertThat(entries(Transactions.Access.SNAPSHOT)).hasSize(2);
    }
  }

  private List<String> entries() {
    return entries(Transactions.Access.WRITE);
  }

  private List<String> entries(Transactions.Access access) {
    return in(access, this::scan);
  }

  private boolean hasEntries(Transactions.Access access) {
    return in(access, DIALECT.pendingLog(capture)::hasEntries);
  }

  private List<String> scan(Connection connection) throws SQLException {
    List<String> entries = new ArrayList<>();
    DIALECT
        .pendingLog(capture)
        .scan(
            connection,
            (id, operation, time, exists, values) ->
                entries.add(operation + " " + exists + " " + Arrays.toString(values)));
    return entries;
  }
}
