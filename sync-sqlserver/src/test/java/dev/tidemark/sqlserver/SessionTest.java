package dev.tidemark.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.KeyCounter;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Transactions;
import dev.tidemark.testkit.Transaction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions, errors, and the state in which a connection goes back. */
class SessionTest extends DialectFixture {
  private static final Transactions TRANSACTIONS = DIALECT.transactions();

  @BeforeEach
  void createTables() {
    database.execute(
        "create table parent (id int primary key)",
        "create table t (id int identity(10, 5) primary key, v varchar(3) not null unique check (v <> 'bad'), p int references parent)");
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.EnumSource(Transactions.Access.class)
  void aConnectionGoesBackAsItCame(Transactions.Access access) {
    database.jdbc(connection -> {
      Jdbc.execute(
          connection,
          "set transaction isolation level read uncommitted; set lock_timeout 777; set xact_abort on; set nocount on");
      SessionSettings before = SessionSettings.of(connection);

      Transactions.Restore restore = TRANSACTIONS.prepare(connection, access);
      assertThat(SessionSettings.of(connection)).isNotEqualTo(before);
      restore.run();

      assertThat(connection.getAutoCommit()).isTrue();
      assertThat(SessionSettings.of(connection)).isEqualTo(before);
      return assertThat(before.lockTimeoutMillis()).isEqualTo(777);
    });
  }

  @ParameterizedTest
  @CsvSource({
    "1,new,,DUPLICATE",
    "2,old,,DUPLICATE",
    "2,new,9,REFERENCE",
    "2,bad,,BAD_ROW",
    "2,,,BAD_ROW",
    "2,long,,BAD_ROW"
  })
  void aRefusedBatchIsUndoneAndTheTransactionGoesOn(
      long id, String v, Long parent, Failure expected) {
    SqlTable table = table("t");
    write(connection -> {
      table.insert(connection, List.<Object[]>of(new Object[] {1L, "old", null}));
      for (int size : new int[] {1, 50}) {
        List<Object[]> rows = new ArrayList<>();
        LongStream.range(100, 100 + size).forEach(i -> rows.add(new Object[] {i, "" + i, null}));
        rows.add(new Object[] {id, v, parent});
        assertThatThrownBy(
                () -> TRANSACTIONS.atomically(connection, () -> table.insert(connection, rows)))
            .isInstanceOfSatisfying(
                SQLException.class,
                e -> assertThat(TRANSACTIONS.classify(e)).as("%s", e).isEqualTo(expected));
      }
      Jdbc.execute(connection, "insert into t (v) values ('own')");
    });
    assertThat(database.column("select v from t")).containsExactlyInAnyOrder("old", "own");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"throw 50001, 'refused', 1", "raiserror('refused', 16, 1); rollback transaction"})
  void aTriggerThatEndsTheTransactionIsNotTakenForAnUndoneBatch(String refusal) {
    database.execute("create trigger refuse on parent after insert as " + refusal);
    SqlTable table = table("parent");
    write(connection ->
        assertThatThrownBy(() ->
                TRANSACTIONS.atomically(
                    connection,
                    () -> table.insert(connection, List.<Object[]>of(new Object[] {1L}))))
            .hasMessageContaining("refused")
            .isInstanceOfSatisfying(
                SQLException.class,
                e -> assertThat(TRANSACTIONS.classify(e).blamesRows()).isFalse()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50})
  void aLockedRowCannotBeChanged(int rows) {
    database.fill("insert into t (v) values (?)", 1, rows, i -> List.of("" + i));
    track("t", List.of(), Set.of());
    SqlTable table = table("t");
    List<Object[]> keys = database.rows("select id from t").stream().map(List::toArray).toList();
    write(connection -> {
      List<Object[]> found = new ArrayList<>();
      table.match(connection, List.of("id"), keys, true, (probe, row) -> found.add(row));
      assertThat(found).hasSize(rows);
      assertThatThrownBy(
              () -> database.execute("set lock_timeout 50; update t set v = 'x' where id = 10"))
          .hasMessageFindingMatch("(?i)lock.*time ?out");
      Jdbc.execute(connection, "delete from t where id = 10");
    });
    assertThat(database.column("select operation from tidemark.log_t_7")).containsExactly(-1L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter table t add version rowversion",
        "create trigger refuse on t after update as throw 50001, 'updated', 1"
      })
  void lockingLeavesNoTrace(String watcher) {
    database.execute("insert into t (v) values ('a')", watcher);
    Object[] before = database.rows("select * from t").getFirst().toArray();
    SqlTable table = table("t");

    write(connection ->
        table.match(
            connection,
            List.of("id"),
            List.<Object[]>of(new Object[] {10L}),
            true,
            (probe, row) -> {}));

    assertThat(database.rows("select * from t").getFirst().toArray()).isEqualTo(before);
  }

  @Test
  void aWaitForALockEndsAsBusy() {
    database.execute("insert into parent values (1)");
    SqlTable table = table("parent");
    try (Transaction open = database.begin()) {
      open.execute("delete from parent");
      assertThatThrownBy(() ->
              write(connection -> table.delete(connection, List.<Object[]>of(new Object[] {1L}))))
          .cause()
          .isInstanceOfSatisfying(
              SQLException.class,
              e -> assertThat(TRANSACTIONS.classify(e)).as("%s", e).isEqualTo(Failure.BUSY));
    }
  }

  @Test
  void reservedKeysAreNeverDrawn() {
    database.execute("insert into t (v) values ('a')");
    KeyCounter counter = table("t").keyCounter().orElseThrow();
    long next = in(Transactions.Access.WRITE, counter::peek);

    long first = in(Transactions.Access.WRITE, connection -> counter.reserve(connection, 1000));
    database.execute("insert into t (v) values ('b')");

    assertThat(first).isEqualTo(next).isEqualTo(15);
    assertThat(database.number("select id from t where v = 'b'")).isGreaterThanOrEqualTo(1015);
    assertThat(table("parent").keyCounter()).isEmpty();
  }

  @Test
  void largeBatchesRunThroughTheTablesProcedures() {
    track("parent", List.of(), Set.of());
    Object procedure =
        database.value("select name from sys.procedures where name like 'parent%insert%'");
    database.execute(
        "drop procedure tidemark." + procedure,
        "create procedure tidemark." + procedure + " as insert into dbo.parent values (-1)");
    SqlTable table = table("parent");

    write(connection ->
        table.insert(
            connection, LongStream.range(0, 50).mapToObj(id -> new Object[] {id}).toList()));

    assertThat(database.column("select id from parent")).containsExactly(-1L);
  }
}
