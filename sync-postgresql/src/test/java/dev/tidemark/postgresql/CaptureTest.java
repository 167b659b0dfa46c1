package dev.tidemark.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.Transactions.Access;
import dev.tidemark.testkit.Capability;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CaptureTest extends DialectFixture {
  private static final String PLAIN = "CREATE TABLE t (id int PRIMARY KEY, v text, cache json)";

  private Capture capture;
  private PendingLog log;

  @Test
  void logsEachRowThatChangesWithWhatItsWatchedColumnsHeld() {
    track(List.of("v"), Set.of(), PLAIN);

    assertThat(logged("INSERT INTO t VALUES (1, 'a'), (2, 'b')"))
        .containsExactly("+[1, null]", "+[2, null]");
    assertThat(logged("UPDATE t SET v = 'b'")).containsExactly("~[1, a]");
    assertThat(logged("UPDATE t SET cache = '{}' WHERE id = 2")).containsExactly("~[2, b]");
    assertThat(logged("UPDATE t SET id = 3 WHERE id = 1"))
        .containsExactly("-[1, b] gone", "+[3, null]");
    assertThat(logged("INSERT INTO t VALUES (2), (4) ON CONFLICT (id) DO UPDATE SET v = 'c'"))
        .containsExactly("~[2, b]", "+[4, null]");
    assertThat(logged("DELETE FROM t WHERE id = 4")).containsExactly("-[4, null] gone");
    assertThat(logged("TRUNCATE t")).containsExactly("-[2, c] gone", "-[3, b] gone");
  }

  @Test
  void aKeyThatChangesOnlyInCaseIsAnotherKey() {
    database.factory().assume(Capability.CASELESS_TEXT);
    track("CREATE TABLE t (id text COLLATE caseless PRIMARY KEY)", "INSERT INTO t VALUES ('x')");

    assertThat(logged("UPDATE t SET id = 'X'")).containsExactly("+[X]", "-[x] gone");
  }

  @Test
  void ignoredColumnsLogNothingAndMayBeRenamedOrDropped() {
    track(List.of(), Set.of("cache"), PLAIN, "INSERT INTO t VALUES (1)");

    assertThat(logged("UPDATE t SET cache = '1'")).isEmpty();
    assertThat(database.value("SELECT cache FROM t")).isEqualTo("1");
    assertThat(logged("UPDATE t SET cache = '2', v = 'a'")).containsExactly("~[1]");
    assertThat(logged("ALTER TABLE t ADD later int", "UPDATE t SET later = 1")).hasSize(1);
    assertThat(logged("ALTER TABLE t RENAME cache TO kept", "UPDATE t SET kept = '3'")).hasSize(1);
    assertThat(logged("ALTER TABLE t DROP kept, DROP v", "UPDATE t SET later = 2")).hasSize(1);
    assertThat(logged("ALTER TABLE t ALTER later TYPE text", "UPDATE t SET later = 'x'"))
        .hasSize(1);
    assertThat(logged("UPDATE t SET later = later")).isEmpty();
  }

  @Test
  void aSessionThatHasWrittenGoesOnAfterTheKeyChangesTypeAndTheTableItsName() {
    track("CREATE TABLE t (id int, code varchar(1), v int, PRIMARY KEY (id, code))");
    String[] writes = {
      "INSERT INTO t VALUES (1, 'a', 1)",
      "UPDATE t SET v = 2",
      "UPDATE t SET id = 2",
      "DELETE FROM t"
    };

    database.inTransaction(session -> {
      session.execute(writes);
      session.execute("ALTER TABLE t ALTER id TYPE bigint, ALTER code TYPE text");
      session.execute(writes);
      session.execute("ALTER TABLE t RENAME TO u", "CREATE VIEW t AS SELECT * FROM u");
      session.execute(writes);
      session.execute("DROP VIEW t", "ALTER TABLE u RENAME TO t");
    });
    assertThat(logged()).hasSize(15);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "RENAME id TO renamed",
        "RENAME rep TO renamed",
        "DROP rep",
        "ALTER id TYPE numeric",
        "ALTER rep TYPE text",
        "ALTER rep TYPE numeric(9, 2)"
      })
  void writesGoOnAndAreLoggedAfterALoggedColumnIsAltered(String change) {
    track(List.of("rep"), Set.of(), "CREATE TABLE t (id int PRIMARY KEY, v int, rep int)");
    String key = change.contains("RENAME id") ? "renamed" : "id";
    database.inTransaction(session -> {
      session.execute("INSERT INTO t VALUES (9)", "UPDATE t SET v = 1", "DELETE FROM t");
      session.execute(
          "ALTER TABLE t " + change,
          "INSERT INTO t VALUES (1), (2), (3)",
          "UPDATE t SET v = 1 WHERE %s = 1".formatted(key),
          "UPDATE t SET v = v",
          "UPDATE t SET %1$s = 4 WHERE %1$s = 2".formatted(key),
          "DELETE FROM t WHERE %s = 3".formatted(key),
          "TRUNCATE t");
    });

    assertThat(
            database.column(
                "SELECT operation || ':' || c2 FROM tidemark_tracking.log WHERE c2 < 9"))
        .containsExactlyInAnyOrder(
            "1:1", "1:2", "1:3", "0:1", "-1:2", "1:4", "-1:3", "-1:1", "-1:4");
  }

  @Test
  void aWatchedValueThatTheLogCannotHoldYetIsLeftOutUntilTheNextStart() {
    track(
        List.of("v"),
        Set.of(),
        "CREATE TABLE t (id int PRIMARY KEY, v int)",
        "INSERT INTO t VALUES (1, 7)");
    database.execute("ALTER TABLE t ALTER v TYPE text");

    assertThat(logged("UPDATE t SET v = 'a'", "UPDATE t SET v = 'b'"))
        .containsExactlyInAnyOrder("~[1, 7]", "~[1, null]");

    track(List.of("v"), Set.of());
    assertThat(logged("UPDATE t SET v = 'c'")).containsExactly("~[1, b]");
  }

  @Test
  void anUpdateOfNewColumnsAloneHasNoTime() {
    track(PLAIN, "INSERT INTO t VALUES (1), (2), (3)");
    database.execute(
        "ALTER TABLE t ADD later int",
        "UPDATE t SET later = 1 WHERE id = 1",
        "UPDATE t SET later = 1, v = 'a' WHERE id = 2",
        "ALTER TABLE t RENAME v TO w",
        "UPDATE t SET w = 'a' WHERE id = 3");

    assertThat(database.column("SELECT written_at = 0 FROM tidemark_tracking.log ORDER BY c2"))
        .containsExactly(true, false, false);
  }

  @Test
  void aTransactionLeavesOneMarkWhichGoesWithTheLastEntry() {
    track(PLAIN);
    database.inTransaction(tx ->
        tx.execute(
            "SAVEPOINT s",
            "INSERT INTO t VALUES (1)",
            "ROLLBACK TO s",
            "INSERT INTO t VALUES (2)",
            "UPDATE t SET v = 'a'"));
    database.execute("INSERT INTO t VALUES (2) ON CONFLICT DO NOTHING", "UPDATE t SET v = v");
    assertThat(database.count(Marks.TABLE)).isOne();

    List<Object> ids = new ArrayList<>();
    write(connection -> log.scan(connection, (id, operation, time, exists, values) -> ids.add(id)));
    write(connection -> log.delete(connection, ids.subList(0, 1)));
    assertThat(filled().get(0)).isTrue();

    logged();
    assertThat(database.count(Marks.TABLE)).isZero();
  }

  @Test
  void logsWritesToPartitionsAndMovesBetweenThem() {
    track(
        "CREATE TABLE t (id int PRIMARY KEY, v text) PARTITION BY RANGE (id)",
        "CREATE TABLE low (v text, id int NOT NULL)",
        "ALTER TABLE t ATTACH PARTITION low FOR VALUES FROM (0) TO (10)",
        "CREATE TABLE high PARTITION OF t FOR VALUES FROM (10) TO (20)");

    assertThat(catalogued("low")).isNull();
    assertThat(catalogued("t").trackingTriggers()).isEqualTo(dialect.ddl().triggerNames(capture));
    assertThat(logged("INSERT INTO t VALUES (1), (11)", "INSERT INTO low (id) VALUES (2), (3)"))
        .containsExactly("+[1]", "+[2]", "+[3]", "+[11]");
    assertThat(logged("UPDATE t SET id = 12 WHERE id = 1")).containsExactly("-[1] gone", "+[12]");
    assertThat(logged("UPDATE low SET v = 'a' WHERE id = 2")).containsExactly("~[2]");
    assertThat(logged("TRUNCATE low")).containsExactly("-[2] gone", "-[3] gone");
    assertThat(logged("TRUNCATE t")).containsExactly("-[11] gone", "-[12] gone");
    assertThat(
            logged(
                "ALTER TABLE t DETACH PARTITION high",
                "INSERT INTO high VALUES (11)",
                "TRUNCATE high"))
        .isEmpty();
  }

  @Test
  void leavesOutTheRowsOfTablesThatInherit() {
    track(PLAIN, "CREATE TABLE heir () INHERITS (t)", "INSERT INTO t VALUES (1)");

    database.execute("INSERT INTO heir VALUES (1), (2)", "DELETE FROM t WHERE id = 2");
    assertThat(database.count("tidemark_tracking.log")).isZero();
    database.execute("DELETE FROM ONLY t");
    assertThat(database.count("tidemark_tracking.log")).isOne();
    assertThat(in(Access.SNAPSHOT, table("t")::isEmpty)).isTrue();
  }

  @Test
  void refusesATruncateThatCouldNotSeeAllRows() {
    track(PLAIN);

    assertThatThrownBy(() ->
            database.inTransaction(
                tx -> tx.execute("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE", "TRUNCATE t")))
        .rootCause()
        .hasMessageContaining("READ COMMITTED");
  }

  @Test
  void muteCoversOneTableAndEndsWithItsTransaction() {
    track(PLAIN);

    write(connection -> {
      dialect.transactions().mute(connection, capture);
      Jdbc.execute(connection, "INSERT INTO t VALUES (1), (2); UPDATE t SET v = 'a'");
      Jdbc.execute(connection, "DELETE FROM t WHERE id = 2");
    });
    assertThat(logged("INSERT INTO t VALUES (3)")).containsExactly("+[3]");
    write(connection -> {
      Capture other = new Capture(8, "u", capture.table(), capture.log(), List.of(), Set.of());
      dialect.transactions().mute(connection, other);
      Jdbc.execute(connection, "INSERT INTO t VALUES (4)");
    });
    assertThat(logged()).containsExactly("+[4]");
  }

  @Test
  void theCatalogShowsOnlyTriggersThatAreEnabled() {
    track(PLAIN);
    Set<String> all = dialect.ddl().triggerNames(capture);
    assertThat(catalogued("t").trackingTriggers()).isEqualTo(all);
    assertThat(catalogued("t").hasHostTriggers()).isFalse();

    database.execute("ALTER TABLE t DISABLE TRIGGER tidemark_update");
    assertThat(catalogued("t").trackingTriggers()).hasSize(all.size() - 1);

    database.inTransaction(tx -> tx.execute(dialect.ddl().startCapture(capture)));
    assertThat(catalogued("t").trackingTriggers()).isEqualTo(all);

    database.execute("ALTER TABLE t DISABLE TRIGGER USER", "ALTER TABLE t ENABLE TRIGGER USER");
    assertThat(catalogued("t").trackingTriggers()).as("once disabled").hasSizeLessThan(all.size());
    assertThat(logged("INSERT INTO t VALUES (1)")).containsExactly("+[1]");

    database.execute(dialect.ddl().stopCapture(capture));
    assertThat(catalogued("t").trackingTriggers()).isEmpty();
  }

  @Test
  void anEmptyLogIsProbedAgainOnceAnOpenWriterCommits() {
    track(PLAIN);
    try (var open = database.begin()) {
      open.execute("INSERT INTO t VALUES (1)");
      database.execute("CREATE TABLE later ()");
      assertThat(filled().isEmpty()).isTrue();
      assertThat(filled().isEmpty()).isTrue();
      assertThat(open.jdbc(own -> dialect.logsWithEntries(own, List.of(log))).get(0)).isTrue();
      open.commit();
    }
    assertThat(filled().get(0)).isTrue();
  }

  @Test
  void takesNamesThatLookLikeQuotesParametersAndVariables() {
    track(
        List.of("found"),
        Set.of("%s $q$ ?"),
        "CREATE TABLE t (\"$q$'\\\"\"?{0}%\" int PRIMARY KEY, found int, \"%s $q$ ?\" int, new int)",
        "INSERT INTO t VALUES (1, 2)");

    assertThat(logged("UPDATE t SET new = 1", "INSERT INTO t VALUES (2)", "TRUNCATE t")).hasSize(4);
  }

  private BitSet filled() {
    return database.jdbc(connection -> dialect.logsWithEntries(connection, List.of(log)));
  }

  private void track(String... statements) {
    track(List.of(), Set.of(), statements);
  }

  private void track(List<String> watched, Set<String> ignored, String... statements) {
    database.execute(statements);
    TableSchema table = schema("t");
    List<Column> columns = new ArrayList<>();
    columns.add(Column.of(Capture.OPERATION, ColumnType.of(ValueKind.INTEGER, 16, 0), false));
    columns.add(Column.of(Capture.TIME, ColumnType.of(ValueKind.INTEGER, 64, 0), false));
    Stream.concat(table.keyColumns().stream(), table.columns(watched).stream())
        .forEach(column -> columns.add(Column.of("c" + columns.size(), column.type(), true)));
    TableSchema logTable =
        new TableSchema(
            dialect.ddl().trackingTable("log"), columns, List.of(), List.of(), List.of());
    capture = new Capture(7, "t_7", table, logTable, watched, ignored);
    log = dialect.pendingLog(capture);
    if (statements.length > 0) {
      database.execute(dialect.ddl().createTrackingTable(logTable));
    }
    database.inTransaction(tx -> tx.execute(dialect.ddl().startCapture(capture)));
  }

  /** Runs statements, and then empties the log into text. */
  private List<String> logged(String... statements) {
    database.execute(statements);
    List<String> entries = new ArrayList<>();
    List<Object> ids = new ArrayList<>();
    write(connection -> {
      log.scan(
          connection,
          (id, operation, time, exists, values) -> {
            ids.add(id);
            entries.add(
                "-~+".charAt(operation + 1) + Arrays.toString(values) + (exists ? "" : " gone"));
          });
      log.delete(connection, ids);
    });
    assertThat(filled().isEmpty()).isTrue();
    return entries;
  }
}
