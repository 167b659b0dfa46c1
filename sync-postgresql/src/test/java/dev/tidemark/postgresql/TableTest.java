package dev.tidemark.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.CycleWriter;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.IndexRange;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.KeyCounter;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Transactions.Access;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest extends DialectFixture {
  private static final IndexRange BY_ID = new IndexRange(List.of("id"), List.of(), null);

  @Test
  void copyKeepsEveryDigitAndTheScaleOfADecimal() {
    database.execute("CREATE TABLE t (id bigint PRIMARY KEY, v numeric)");
    Random random = new Random(1);
    List<Object[]> rows =
        rows(
            1,
            3000,
            id ->
                new Object[] {
                  id,
                  BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(25))
                });

    write(connection -> table("t").insert(connection, rows));

    assertThat(database.column("SELECT v::text FROM t ORDER BY id"))
        .isEqualTo(rows.stream().map(row -> ((BigDecimal) row[1]).toPlainString()).toList());
  }

  /** Counts the pages that statements touch, which unlike their time does not vary. */
  @ParameterizedTest
  @ValueSource(strings = {"absent", "of no pages", "of no rows", "true"})
  void workFollowsTheBatchWhateverTheStatistics(String statistics) {
    database.execute(
        "CREATE TABLE model (id bigint PRIMARY KEY, slot bigint NOT NULL, v bigint)",
        "CREATE INDEX by_slot ON model (slot, id)");
    TableSchema model = schema("model");
    TableSchema versions =
        new TableSchema(
            dialect.ddl().trackingTable("t"),
            model.columns(),
            model.primaryKey(),
            model.indexes(),
            List.of());
    String t = versions.name().toString();
    database.execute(dialect.ddl().createTrackingTable(versions));
    database.execute("ALTER TABLE " + t + " SET (autovacuum_enabled = off)");
    String fill = "INSERT INTO " + t + " SELECT i, i / 150000, i FROM generate_series(1, 150000) i";
    if (statistics.equals("of no rows")) {
      database.execute(fill, "DELETE FROM " + t);
    }
    if (statistics.startsWith("of no")) {
      database.execute("VACUUM (ANALYZE, TRUNCATE off) " + t);
    }
    database.execute(fill);
    if (statistics.equals("true")) {
      database.execute("ANALYZE " + t);
    }
    SqlTable table = dialect.table(versions);
    List<Object[]> keys = rows(20_001, 20_020, id -> new Object[] {id});
    List<RowUpdate> updates =
        keys.stream()
            .map(key -> new RowUpdate(new Object[] {key[0], 0L, 0L}, new Object[] {key[0], 0L, 1L}))
            .toList();
    List<String> bySlot = List.of("slot", "id");

    for (int run = 0; run < 12; run++) {
      assertFewPages(Access.WRITE, c -> table.match(c, List.of("id"), keys, true, (p, row) -> {}));
      assertFewPages(Access.WRITE, c -> table.contains(c, List.of("id"), keys));
      assertFewPages(Access.WRITE, c -> table.update(c, updates));
      for (List<Object> start :
          List.<List<Object>>of(List.of(), List.of(0L, 9L), List.of(1L, 0L))) {
        IndexRange range = new IndexRange(bySlot, start, 5L);
        assertFewPages(Access.SNAPSHOT, c -> table.range(c, range, 100, Long.MAX_VALUE));
      }
    }
    assertFewPages(Access.SNAPSHOT, c -> assertThat(table.count(c, "slot", 0, 1)).isOne());
    assertFewPages(Access.WRITE, c -> table.delete(c, keys));
    assertThat(database.count(t)).isEqualTo(149_980);

    List<Object[]> values = rows(1, 100, id -> new Object[] {id});
    write(connection -> {
      long before = pagesTouched(connection);
      List<Integer> found = new ArrayList<>();
      table.match(connection, List.of("v"), values, true, (probe, row) -> found.add(probe));
      assertThat(found).hasSize(100).doesNotHaveDuplicates();
      assertThat(table.contains(connection, List.of("v"), values).cardinality()).isEqualTo(100);
      assertThat(pagesTouched(connection) - before).as("two scans").isLessThan(5000);
    });
  }

  private void assertFewPages(Access access, Writes work) {
    long pages =
        in(
            access,
            connection -> {
              long before = pagesTouched(connection);
              work.run(connection);
              return pagesTouched(connection) - before;
            });
    assertThat(pages).as("pages for 20 rows, of 400 and more in each index").isBetween(1L, 400L);
  }

  private static long pagesTouched(Connection connection) throws SQLException {
    return Jdbc.queryLong(
        connection,
        "SELECT sum(pg_stat_get_xact_blocks_fetched(oid)) FROM pg_class"
            + " WHERE relnamespace = 'tidemark_tracking'::regnamespace");
  }

  @Test
  void aRangeStopsAtItsBytes() {
    database.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text)",
        "INSERT INTO t SELECT i, repeat('x', 1000) FROM generate_series(1, 1000) i");
    SqlTable table = table("t");

    assertThat(in(Access.SNAPSHOT, c -> table.range(c, BY_ID, 900, 1)).size()).isOne();
    assertThat(in(Access.SNAPSHOT, c -> table.range(c, BY_ID, 900, 100_000)).size())
        .isBetween(90, 100);
    assertThat(in(Access.SNAPSHOT, c -> table.range(c, BY_ID, 900, 1 << 30)).size()).isEqualTo(900);
    assertThat(in(Access.SNAPSHOT, table::estimateRows)).isPositive();
  }

  @Test
  void aTableThatIsRewrittenUnderASnapshotIsNotTakenForEmpty() {
    database.execute("CREATE TABLE t (id int PRIMARY KEY, v int)", "INSERT INTO t VALUES (1, 1)");
    SqlTable table = table("t");

    assertFails(
        Failure.BUSY,
        () ->
            in(
                Access.SNAPSHOT,
                connection -> {
                  Jdbc.queryLong(connection, "SELECT 1");
                  database.execute("ALTER TABLE t ALTER v TYPE bigint");
                  return table.range(connection, BY_ID, 10, Long.MAX_VALUE);
                }));
  }

  @Test
  void deferredConstraintsAreCheckedByEachStatement() {
    database.execute(
        "CREATE TABLE t (id int PRIMARY KEY, up int REFERENCES t DEFERRABLE INITIALLY DEFERRED)");
    SqlTable table = table("t");

    write(connection -> {
      List<Object[]> orphan = rows(1, 1, id -> new Object[] {id, 9L});
      assertThatThrownBy(() ->
              dialect.transactions().atomically(connection, () -> table.insert(connection, orphan)))
          .matches(e -> dialect.transactions().classify((SQLException) e) == Failure.REFERENCE);
      table.insert(connection, rows(1, 2, id -> new Object[] {id, 3 - id}));
    });
    assertThat(database.count("t")).isEqualTo(2);
  }

  @Test
  void writesACycleThatCannotBeDeferred() {
    database.execute(
        "CREATE TABLE a (id int PRIMARY KEY, b int NOT NULL)",
        "CREATE TABLE b (id int PRIMARY KEY, a int NOT NULL REFERENCES a ON DELETE RESTRICT)",
        "ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES b ON DELETE RESTRICT");
    SqlTable a = table("a");
    SqlTable b = table("b");
    CycleWriter cycles = dialect.cycleWriter().orElseThrow();
    List<Object[]> pairs = rows(1, 2, id -> new Object[] {id, id});
    List<Object[]> keys = rows(1, 2, id -> new Object[] {id});

    assertFails(
        Failure.REFERENCE,
        () -> write(c -> cycles.insert(c, Map.of(a, pairs, b, pairs.subList(0, 1)))));
    write(connection -> cycles.insert(connection, Map.of(a, pairs, b, pairs)));
    assertThat(database.count("a JOIN b USING (id)")).isEqualTo(2);
    assertFails(
        Failure.REFERENCE,
        () -> write(c -> cycles.delete(c, Map.of(a, keys, b, keys.subList(0, 1)))));
    write(connection -> cycles.delete(connection, Map.of(a, keys, b, keys)));
    assertThat(database.count("a") + database.count("b")).isZero();
  }

  @Test
  void aRowThatAHostTriggerRefusesOrSwallowsIsToBlame() {
    database.execute(
        "CREATE TABLE t (id int PRIMARY KEY)",
        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
            + " IF NEW.id = 1 THEN RAISE SQLSTATE 'AB123'; END IF; RETURN NULL; END $$",
        "CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()");
    SqlTable table = table("t");

    for (List<Object[]> rows :
        List.of(rows(1, 1, id -> new Object[] {id}), rows(2, 99, id -> new Object[] {id}))) {
      assertFails(Failure.BAD_ROW, () -> write(connection -> table.insert(connection, rows)));
    }
  }

  @Test
  void givesUpWaitingForALock() {
    database.execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
    SqlTable table = table("t");
    try (var host = database.begin()) {
      host.execute("DELETE FROM t");
      assertFails(
          Failure.BUSY, () -> write(c -> table.delete(c, rows(1, 1, id -> new Object[] {id}))));
    }
  }

  @Test
  void reseedingMovesASequenceOnlyForwardsAndByWholeSteps() {
    database.execute(
        "CREATE SEQUENCE loose",
        "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY (INCREMENT 2) PRIMARY KEY,"
            + " up bigint NOT NULL DEFAULT nextval('loose'),"
            + " down int GENERATED BY DEFAULT AS IDENTITY (INCREMENT -1))");
    SqlTable table = table("t");

    assertThat(drawnAfterInserting(table, 1, 1, -1)).containsExactly(3L, 2L, -2L);
    assertThat(drawnAfterInserting(table, 10, 1_000_000, -50))
        .containsExactly(11L, 1_000_001L, -51L);
    assertThat(drawnAfterInserting(table, 100_001, 5, 5))
        .containsExactly(100_003L, 1_000_002L, -52L);
  }

  private List<Object> drawnAfterInserting(SqlTable table, long id, long up, long down) {
    write(connection -> {
      table.insert(connection, rows(1, 1, _ -> new Object[] {id, up, down}));
      table.reseed(connection, table.schema().columns());
    });
    return database.rows("INSERT INTO t DEFAULT VALUES RETURNING *").getFirst();
  }

  @Test
  void aCounterReservesAndRestarts() {
    database.execute("CREATE TABLE t (id serial PRIMARY KEY)", "INSERT INTO t DEFAULT VALUES");
    KeyCounter counter = table("t").keyCounter().orElseThrow();
    String draw = "INSERT INTO t DEFAULT VALUES RETURNING id";

    assertThat(in(Access.WRITE, counter::peek)).isEqualTo(2);
    assertThat(in(Access.WRITE, connection -> counter.reserve(connection, 100)).longValue())
        .isEqualTo(2);
    assertThat(database.number(draw)).isEqualTo(102);
    write(connection -> counter.restart(connection, 50));
    assertThat(in(Access.WRITE, counter::peek)).isEqualTo(50);
    assertThat(database.number(draw)).isEqualTo(50);
  }

  private void assertFails(Failure failure, ThrowingCallable work) {
    assertThatThrownBy(work)
        .cause()
        .satisfies(e ->
            assertThat(dialect.transactions().classify((SQLException) e))
                .as("%s", e)
                .isEqualTo(failure));
  }
}
