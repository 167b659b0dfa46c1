package dev.tidemark.sqlite;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static dev.tidemark.testkit.TestDatabase.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.SyncTimeoutException;
import dev.tidemark.api.TableResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.SampleData;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.Transaction;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.SQLiteDataSource;

/** What hosts do with an SQLite file that they do with no other database. */
class SqliteHostsTest extends Pair {
  private static final String ITEM = "create table item (id int primary key, code text unique)";

  @ParameterizedTest
  @ValueSource(strings = {"", " without rowid", " strict"})
  void replacesAndUpsertsArrive(String options) {
    sqlite.execute(
        ITEM + options, "insert into item values (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')");
    sync();
    sqlite.execute(
        "insert or replace into item values (5, 'a')",
        "insert or replace into item values (2, 'B')",
        "insert into item values (3, 'C') on conflict (id) do update set code = excluded.code",
        "insert or ignore into item values (6, 'd')");
    hub.execute("update item set code = 'D' where id = 4");
    assertThat(sync().conflictCount()).isZero();
    assertThat(hub.rows("select * from item order by id"))
        .containsExactly(row(2, "B"), row(3, "C"), row(4, "D"), row(5, "a"));
    assertThatReplicas(sqlite, hub).haveEqualRows("item");
  }

  @Test
  void aFileIsOpenedByItsUrlAndTrackedInAnyProgram(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("shop.db");
    hub.execute(ITEM.replace("text", "varchar(9)"), "insert into item values (1, 'a')");
    try (SyncProvider laptop = SqliteSyncProvider.open("jdbc:sqlite:" + file)) {
      SyncOrchestrator pair = SyncOrchestrator.between(laptop, hub.provider());
      pair.synchronize(ALL);
      assertThat(
              shell(
                  file,
                  "pragma trusted_schema = off; replace into item values (2, 'a');"
                      + " update item set code = 'b'; update item set code = code; pragma journal_mode"))
          .isEqualTo("wal");
      pair.synchronize(ALL);
    }
    assertThat(hub.rows("select * from item")).containsExactly(row(2, "b"));
  }

  private static String shell(Path file, String sql) throws InterruptedException, IOException {
    Process process;
    try {
      process = new ProcessBuilder("sqlite3", "" + file, sql).redirectErrorStream(true).start();
    } catch (IOException e) {
      return Assumptions.abort("The sqlite3 shell is not installed.");
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  @Test
  void foreignKeysHoldForTheSyncThoughTheHostLeavesThemOff(@TempDir Path folder) {
    SQLiteDataSource plain = new SQLiteDataSource();
    plain.setUrl("jdbc:sqlite:" + folder.resolve("shop.db"));
    try (TestDatabase lax = new TestDatabase(SQLITE, "lax", plain, () -> {})) {
      String parent = "create table parent (id int primary key)";
      lax.execute(parent, "create table child (id int primary key, p int references parent)");
      hub.execute(
          parent,
          "create table child (id int primary key, p int)",
          "insert into child values (1, 9)");
      assertThat(sync(lax, hub).parkedRows()).isOne();
      assertThat(lax.update("insert into child values (2, 9)")).isOne();
    }
  }

  @Test
  void aSyncWaitsForAnOpenTransactionWithinItsTimeout() {
    sqlite.execute(ITEM);
    sync();
    hub.execute("insert into item values (1, 'hub')");
    SyncOrchestrator pair = SyncOrchestrator.between(sqlite.provider(), hub.provider());
    CompletableFuture<SyncResult> waiting;
    try (Transaction open = sqlite.begin()) {
      open.execute("insert into item values (2, 'open')");
      waiting = CompletableFuture.supplyAsync(this::sync);
      assertThatThrownBy(() -> pair.withTimeout(Duration.ofMillis(1500)).synchronize(ALL))
          .isInstanceOf(SyncTimeoutException.class);
      assertThat(waiting).isNotDone();
      open.commit();
    }
    waiting.join();
    sync();
    assertThat(hub.count("item")).isEqualTo(2);
    assertThatReplicas(sqlite, hub).haveEqualRows("item");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "drop index by_code"})
  void replacesOnAUniqueIndexThatIsNewerThanTheTriggersArrive(String afterwards) {
    sqlite.execute(
        "create table item (id int primary key, code text)",
        "insert into item values (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')");
    sync();
    sqlite.execute(
        "update item set code = 'D' where id = 4",
        "create unique index by_code on item (lower(code))",
        "replace into item values (5, 'A')",
        "update or replace item set code = 'B' where id = 3",
        "insert into item values (6, 'e')",
        "replace into item values (7, 'E')");
    sqlite.runScript(afterwards);

    assertThat(sync().conflictCount()).isZero();

    assertThat(hub.column("select id from item order by id")).containsExactly(3L, 4L, 5L, 7L);
    assertThat(sync().sentRows()).isZero();
  }

  @Test
  void rowsForWhichATriggerRollsBackAreParked() {
    sqlite.execute(
        "create table item (id int primary key, n int)",
        "create trigger refuse before insert on item when new.n < 0 begin select raise(rollback, 'too low'); end");
    sync();
    hub.fill("insert into item values (?, ?)", 1, 100, i -> List.of(i, i % 40 == 0 ? -1 : i));

    assertThat(sync().parkedRows()).isEqualTo(2);

    assertThat(sqlite.count("item")).isEqualTo(98);
    assertThat(sqlite.provider().parkedRows().list().getFirst().reason()).contains("too low");
    sqlite.execute("drop trigger refuse");
    sync();
    assertThatReplicas(sqlite, hub).haveEqualRows("item");
  }

  @Test
  void aDatabaseInMemoryIsRefused() {
    try (SyncProvider memory = SqliteSyncProvider.open("jdbc:sqlite::memory:")) {
      hub.execute("create table item (id int primary key)");
      assertThatThrownBy(() -> SyncOrchestrator.between(memory, hub.provider()).synchronize(ALL))
          .isInstanceOf(ScopeException.class)
          .hasMessageContaining("Keep it in a file");
    }
  }

  @Test
  void aRowWithANullKeyIsNamed() {
    sqlite.execute(ITEM, "insert into item values (null, 'a')");
    assertThatThrownBy(this::sync)
        .isInstanceOf(ScopeException.class)
        .hasMessageContaining("Table item has a row with NULL in its primary key [id]");
  }

  @Test
  void aSchemaSurvivesInATablesName() {
    hub.execute(
        "create schema sales",
        "create table sales.orders (id int primary key)",
        "create table sales.lines (id int primary key, order_id int references sales.orders)",
        "insert into sales.orders values (1)");
    sync();
    sqlite.execute("insert into \"sales.lines\" values (1, 1)");
    try (TestDatabase third = hub.factory().create()) {
      SyncOrchestrator.between(third.provider(), sqlite.provider())
          .synchronize(Scope.builder("sales").tables("sales.orders", "lines").build());
      assertThat(third.count("sales.lines, sales.orders")).isOne();
    }
  }

  @Test
  void virtualTablesAndViewsAreLeftOut() {
    sqlite.execute(ITEM, "create virtual table words using fts5(w)", "create view v as select 1");
    assertThat(sync().tables()).extracting(TableResult::table).containsExactly("item");
  }

  @Test
  void anotherFileGetsTheSameDefinition() {
    sqlite.execute(
        """
        create table [odd, one] ( -- a comment, with (brackets
          id integer primary key autoincrement, /* as (no) */ anything,
          name varchar(9) collate nocase not null default 'it''s' check (name <> 'a,b'),
          at datetime default current_timestamp, word default bare, n int default (1 + 2),
          twice int generated always as (n * (1 + 1)) stored)\
        """,
        "create unique index once on [odd, one] (name desc) where n > 0",
        "insert into [odd, one] (anything, name) values (7, 'x')");
    try (TestDatabase other = SQLITE.create()) {
      sync(other, sqlite);
      other.execute("insert into [odd, one] (anything) values ('7')");
      assertThat(
              other.rows("select id, quote(anything), name, word, twice from [odd, one] where at"))
          .containsExactly(row(1, "7", "x", "bare", 6), row(2, "'7'", "it's", "bare", 6));
      assertThatThrownBy(() -> other.execute("insert into [odd, one] (name) values ('X')"))
          .hasMessageContaining("UNIQUE");
    }
  }

  @Test
  void chinooksOwnScriptSyncs() {
    sqlite.runScript(SampleData.script("chinook/Chinook_Sqlite.sql"));
    SyncResult result = sync();
    assertThat(result.uploadedRows()).isEqualTo(15_607);
    assertThatReplicas(sqlite, hub)
        .haveEqualRows(result.tables().stream().map(TableResult::table).toList());
  }
}
