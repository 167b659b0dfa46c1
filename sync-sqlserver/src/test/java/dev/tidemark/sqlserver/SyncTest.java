package dev.tidemark.sqlserver;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.ScopeException;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.sqlserver.SqlServerDatabases;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Syncs of what is peculiar to SQL Server. */
class SyncTest extends SyncFixture {
  @Test
  void awkwardSchemasTravelToH2AndToSqlServer() {
    database.execute(
        "create schema \"a.b\"",
        "create type Code from varchar(5) not null",
        "create table t (k varbinary(8) primary key, seq int identity, code Code, big decimal(38,2), twice as seq * 2)",
        "create table \"a.b\".t (id int primary key, \"x]y\" int, \"it's ?\" int, \"{0}\" int, \"7.5\" int, operation int)",
        "insert into t (k, code, big) values (0x01, 'a', " + "9".repeat(36) + ".99)",
        "insert into \"a.b\".t values (1, 2, 3, 4, 5, 6)");
    try (TestDatabase second = Databases.SQL_SERVER.create()) {
      sync();
      sync(second, ALL);
      second.execute(
          "update t set code = 'b'",
          "update \"a.b\".t set \"x]y\" = 0, \"it's ?\" = 0, \"{0}\" = 0");
      sync(second, ALL);
      sync();

      assertThat(h2.value("select code from t")).isEqualTo("b");
      assertConverged(second, ALL, List.of("t", "a.b.t"));
      assertConverged(h2, ALL, List.of("t", "a.b.t"));
    }
  }

  @Test
  void textThatTheCodePageLacksIsParked() {
    database.execute(
        "create table t (id int primary key, v varchar(9) collate Latin1_General_CI_AS)");
    sync();
    h2.execute("insert into t values (1, 'Ω'), (2, 'é')");

    assertThat(sync().parkedRows()).isOne();
    assertThat(database.rows("select id, v from t")).containsExactly(TestDatabase.row(2, "é"));
    assertThat(h2.value("select v from t where id = 1")).isEqualTo("Ω");
  }

  @Test
  void aVariantColumnIsRefusedByName() {
    database.execute(
        "create table t (id int primary key, odd sql_variant)", "insert into t values (1, 2)");

    assertThatThrownBy(this::sync)
        .isInstanceOf(ScopeException.class)
        .hasMessageContainingAll("odd", "sql_variant");
  }

  @Test
  void aCoarseTimeNeverOverwritesTheFineOne() {
    database.execute("create table t (id int primary key, v int, at_time datetime)");
    h2.execute(
        "create table t (id int primary key, v int, at_time timestamp(3))",
        "insert into t values (1, 0, '2020-01-01 00:00:00.005')");
    sync();
    database.execute("update t set v = 1");
    sync();

    assertThat(database.value("select at_time from t"))
        .isEqualTo(LocalDateTime.parse("2020-01-01T00:00:00.003"));
    assertThat(h2.rows("select v, at_time from t"))
        .containsExactly(TestDatabase.row(1, LocalDateTime.parse("2020-01-01T00:00:00.005")));
  }

  @Test
  void keysThatADatetimeWouldMergeAreParked() {
    database.execute("create table t (k datetime primary key, v int)");
    sync();
    h2.execute(
        "insert into t values ('2020-01-01 00:00:00.003', 1), ('2020-01-01 00:00:00.004', 2)");

    assertThat(sync().parkedRows()).isOne();
    assertThat(database.column("select v from t")).containsExactly(1L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "throw 50001, 'too low', 1;",
        "raiserror('too low', 16, 1); rollback transaction;"
      })
  void rowsForWhichATriggerEndsTheTransactionAreParked(String refusal) {
    database.execute(
        "create table t (id int primary key, v int)",
        "create trigger refuse on t after insert as if exists (select 1 from inserted where v < 0) begin "
            + refusal
            + " end");
    sync();
    h2.fill("insert into t values (?, ?)", 1, 100, i -> List.of(i, i % 40 == 0 ? -1 : i));

    assertThat(sync().parkedRows()).isEqualTo(2);
    assertThat(database.count("t")).isEqualTo(98);

    database.execute("drop trigger refuse");
    sync();
    assertConverged(h2, ALL, List.of("t"));
  }

  @Test
  void aRowThatAnIndexWouldDropInSilenceIsParked() {
    SqlServerDatabases.assumeRealServer("has no IGNORE_DUP_KEY");
    database.execute(
        "create table t (id int primary key, v int not null)", "insert into t values (1, 7)");
    sync();
    database.execute("create unique index one_v on t (v) with (ignore_dup_key = on)");
    h2.execute("insert into t values (2, 7), (3, 8)");

    assertThat(sync().parkedRows()).isOne();
    assertThat(database.column("select id from t order by id")).containsExactly(1L, 3L);
  }

  @Test
  void sparseColumnsSyncWithoutTheirColumnSet() {
    SqlServerDatabases.assumeRealServer("has no column sets");
    database.execute(
        "create table t (id int primary key, v int sparse, rest xml column_set for all_sparse_columns)");
    sync();
    h2.execute("insert into t (id, v) values (1, 7)");
    sync();

    assertThat(database.rows("select id, v from t")).containsExactly(TestDatabase.row(1, 7));
  }

  @Test
  void theHostKeepsItsIdentityAndOutputInto() {
    database.execute("create table t (id int identity(7, 1) primary key, v int)");
    sync();

    List<?> seen =
        database.rows(
            """
            set nocount on; declare @new table (id int);
            insert into t (v) output inserted.id into @new values (1);
            select id, cast(@@identity as int), cast(scope_identity() as int) from @new;
            set nocount off\
            """);

    Object id = database.value("select id from t");
    assertThat(seen).isEqualTo(List.of(TestDatabase.row(id, id, id)));
  }

  @Test
  void aTemporalTableSyncs() {
    SqlServerDatabases.assumeRealServer("has no temporal tables");
    database.execute(CatalogTest.TEMPORAL_TABLE, "insert into t (id, v) values (1, 1)");
    sync();
    h2.execute("update t set v = 2");
    sync();

    assertThatReplicas(database, h2).ignoringColumns("since", "till").haveEqualRows("t");
    assertThat(database.count("t for system_time all")).isEqualTo(2);
  }
}
