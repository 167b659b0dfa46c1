package dev.tidemark.sqlite.internal;

import static dev.tidemark.engine.dialect.Capture.DELETE;
import static dev.tidemark.engine.dialect.Capture.INSERT;
import static dev.tidemark.engine.dialect.Capture.UPDATE;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.sqlite.internal.SqliteFile.Entry;
import dev.tidemark.testkit.TestDatabase;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TriggersTest {
  private final SqliteFile file = new SqliteFile();
  private final TestDatabase db = file.db;

  @AfterEach
  void close() {
    file.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "create table t (id integer primary key, a unique, b, unique (b))",
        "create table t (id text primary key, a, b, unique (a, b)) without rowid",
        "create table t (id text collate nocase primary key, a text unique on conflict replace, b)",
        "create table t (id int primary key on conflict ignore, a, b, g as (a || b) unique)",
        "create table t (id integer primary key, a not null default 'x' unique, b)",
        "create table t (id primary key, a, b); create unique index i on t (a collate nocase)",
        "create table t (id primary key, a, b); create unique index i on t (lower([a]) desc, b)",
        "create table t (id primary key, a, b); create unique index i on t (a) where t.b > 1",
        "create table t (id integer primary key, a unique, b references t on delete set null)",
        "create table t (id integer primary key, a unique, b references t on delete cascade)",
      })
  void theLogAccountsForEveryKeyThatComesOrGoes(String ddl) {
    db.execute(ddl.split("; "));
    PendingLog log = file.track("t");
    Random random = new Random(ddl.hashCode());
    int replaced = 0;
    for (int round = 0; round < 150; round++) {
      if (round == 75) {
        // Made after Tidemark's triggers, it fires before them.
        db.execute(
            "create trigger late after insert on t"
                + " begin update or ignore t set b = 2 where id = new.id and b = 3; end");
      }
      Map<Object, List<Object>> before = rows();
      int writes = 1 + random.nextInt(3);
      int changed = 0;
      for (int i = 0; i < writes; i++) {
        changed += write(random, ddl.contains("id text"));
      }
      Map<Object, List<Object>> after = rows();
      List<Entry> entries = file.drain(log);

      Set<Object> keys = new HashSet<>(before.keySet());
      keys.addAll(after.keySet());
      entries.forEach(entry -> keys.add(entry.values().getFirst()));
      for (Object key : keys) {
        List<Entry> own = entries.stream().filter(e -> e.values().getFirst().equals(key)).toList();
        int balance = Boolean.compare(after.containsKey(key), before.containsKey(key));
        // Under recursive_triggers, a victim whose delete cascades in its table is logged twice.
        int twice = ddl.contains("cascade") ? 2 * writes : 0;
        assertThat(own.stream().mapToInt(Entry::operation).sum())
            .as("round %d, key %s, from %s to %s", round, key, before, after)
            .isBetween(balance - twice, balance);
        if (!Objects.equals(before.get(key), after.get(key))) {
          assertThat(own).as("round %d, key %s", round, key).isNotEmpty();
        }
      }
      if (changed == 0 && before.equals(after)) {
        assertThat(entries).as("round %d changed nothing", round).isEmpty();
      }
      replaced += entries.stream().anyMatch(entry -> entry.operation() == DELETE) ? 1 : 0;
    }
    assertThat(replaced).isGreaterThan(20);
  }

  private Map<Object, List<Object>> rows() {
    return db.rows("select * from t").stream().collect(toMap(row -> row.getFirst(), row -> row));
  }

  private int write(Random random, boolean textKey) {
    List<String> keys =
        textKey ? List.of("'k'", "'K'", "'l'", "'m'", "'n'") : List.of("1", "2", "3", "4", "5");
    String id = pick(random, keys);
    String a = pick(random, List.of("'x'", "'X'", "'y'", "'z'", "null"));
    String b = pick(random, List.of("1", "2", "3", "null"));
    String values = " into t (id, a, b) values (%s, %s, %s)".formatted(id, a, b);
    String policy = pick(random, List.of(" or replace", " or replace", " or ignore", ""));
    String where = " where id = " + pick(random, keys);
    String sql =
        pick(
            random,
            List.of(
                "insert" + policy + values,
                "insert" + policy + values + ", (%s, 'y', %s)".formatted(pick(random, keys), b),
                "insert" + values + " on conflict do update set b = excluded.b",
                "insert" + values + " on conflict do nothing",
                "update" + policy + " t set a = " + a + where,
                "update" + policy + " t set b = " + b,
                "update" + policy + " t set id = " + id + where,
                "delete from t" + where));
    boolean recursive = random.nextBoolean();
    return db.jdbc(connection -> {
      Jdbc.execute(connection, "pragma recursive_triggers = " + recursive);
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        return statement.executeUpdate();
      } catch (SQLException e) {
        assertThat(e.getMessage()).contains("constraint failed");
        return 0;
      }
    });
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Test
  void aReplaceByRowidLogsItsVictim() {
    db.execute("create table t (id text primary key)", "insert into t values ('a')");
    PendingLog log = file.track("t");
    db.execute("replace into t (rowid, id) values (1, 'b')");
    assertThat(file.drain(log))
        .containsExactly(Entry.of(DELETE, false, "a"), Entry.of(INSERT, true, "b"));
  }

  @Test
  void aVictimThatTakesTheUpdatedRowWithItIsLogged() {
    db.execute(
        "create table t (id integer primary key, code unique, up references t on delete cascade)",
        "insert into t values (1, 'a', null), (2, 'b', 1)");
    PendingLog log = file.track("t");
    db.execute("update or replace t set code = 'a' where id = 2");
    assertThat(file.drain(log))
        .containsExactly(Entry.of(DELETE, false, 1), Entry.of(DELETE, false, 2));
  }

  @Test
  void watchedColumnsAreLoggedAsTheyWere() {
    db.execute(
        "create table t (id integer primary key, code unique, rep int)",
        "insert into t values (1, 'a', 10), (2, 'b', 20), (3, 'c', 30)");
    PendingLog log = file.track("t", List.of("rep"), Set.of());
    db.execute(
        "update t set rep = 11 where id = 1",
        "delete from t where id = 2",
        "replace into t values (4, 'c', 40)");
    assertThat(file.drain(log))
        .startsWith(
            Entry.of(UPDATE, true, 1, 10),
            Entry.of(DELETE, false, 2, 20),
            Entry.of(DELETE, false, 3, 30))
        .hasSize(4);
  }

  @Test
  void anUpdateThatChangesNoSyncedColumnLogsNothing() {
    db.execute(
        "create table t (id integer primary key, v text collate nocase, cache)",
        "insert into t values (1, 'a', 0)");
    PendingLog log = file.track("t", List.of(), Set.of("cache"));
    db.execute("update t set v = v, cache = 1");
    assertThat(file.drain(log)).isEmpty();
    db.execute("update t set v = 'A'");
    assertThat(file.drain(log)).containsExactly(Entry.of(UPDATE, true, 1));
  }

  @Test
  void aWriteToAColumnAddedLaterIsLogged() {
    db.execute("create table t (id integer primary key)", "insert into t values (1)");
    PendingLog log = file.track("t");
    db.execute("alter table t add note", "update t set note = 'new'");
    assertThat(db.column("select written_at from _tidemark_log")).containsExactly(Capture.FILLED);
    assertThat(file.drain(log)).containsExactly(Entry.of(UPDATE, true, 1));
  }

  @Test
  void aKeyThatChangesOnlyItsStoredFormStillExists() {
    UUID id = UUID.fromString("0a1b2c3d-0000-4000-8000-00000000000f");
    db.execute("create table t (id uuid primary key)", "insert into t values ('" + id + "')");
    PendingLog log = file.track("t");
    db.execute("update t set id = upper(id)");
    assertThat(file.drain(log))
        .containsExactlyInAnyOrder(Entry.of(DELETE, true, id), Entry.of(INSERT, true, id));
  }

  @Test
  void aNullKeyIsRefused() {
    db.execute("create table t (id text primary key)");
    file.track("t");
    assertThatThrownBy(() -> db.execute("insert into t values (null)"))
        .rootCause()
        .hasMessageContaining("Table t is synced, so its primary key cannot hold NULL");
  }

  @Test
  void ignoredWritesLeaveFewNotesBehind() {
    db.execute("create table t (id integer primary key)");
    db.fill("insert into t values (?)", 1, 1000, List::of);
    PendingLog log = file.track("t");
    db.execute("insert or ignore into t select id from t");
    assertThat(file.drain(log)).isEmpty();
    assertThat(db.count("_tidemark_t_7_at_risk")).isLessThan(100);
  }

  @Test
  void onlyALogWithEntriesIsMarked() {
    db.execute("create table t (id integer primary key)");
    PendingLog log = file.track("t");
    db.execute("insert into t values (1), (2)");
    assertThat(db.jdbc(c -> file.dialect.logsWithEntries(c, List.of(log))).get(0)).isTrue();
    file.drain(log);
    assertThat(db.count(TrackingNames.MARKED)).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "new",
        "old",
        "held",
        "returning",
        "nothing",
        "true",
        "order",
        "rowid",
        "noted_at",
        "a?b",
        "{0}",
        "%s",
        "it's",
        "q\"q",
        "a]b",
        "x.y",
        "7.5",
        "a -- b",
        "é",
        "current_date",
        "$1"
      })
  void anyNameWorksForATableAndAColumn(String name) {
    String quoted = '"' + name.replace("\"", "\"\"") + '"';
    db.execute("create table %1$s (%1$s text primary key, v unique)".formatted(quoted));
    PendingLog log = file.track(name);
    SqlTable table = file.table(name);
    file.write(connection -> {
      table.insert(connection, SqliteFile.one("a", 1L));
      table.update(
          connection, List.of(new RowUpdate(new Object[] {"a", 1L}, new Object[] {"a", 2L})));
    });
    db.execute("replace into %s values ('b', 2)".formatted(quoted));
    file.write(connection -> table.delete(connection, SqliteFile.one("b")));
    assertThat(file.drain(log))
        .containsExactlyInAnyOrder(
            Entry.of(INSERT, false, "a"),
            Entry.of(UPDATE, true, "a"),
            Entry.of(DELETE, false, "a"),
            Entry.of(INSERT, false, "b"),
            Entry.of(DELETE, false, "b"));
  }
}
