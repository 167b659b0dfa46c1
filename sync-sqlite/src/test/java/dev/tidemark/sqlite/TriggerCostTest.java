package dev.tidemark.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;

/** Counts the steps of SQLite's virtual machine, to see that no trigger reads a whole table. */
class TriggerCostTest extends Pair {
  private static final int ROWS = 5000;
  private static final String[] WRITES = {
    "insert into item values (-1, 'new')",
    "update item set code = 'changed' where id = 1",
    "update item set id = -2 where id = 2",
    "insert or replace into item values (3, 'c3')",
    "insert or replace into item values (-4, 'c4')",
    "update or replace item set code = 'c6' where id = 5",
    "insert or ignore into item values (7, 'c8')",
    "delete from item where id = 9"
  };

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(id integer primary key, code text)",
        "(id integer primary key, code text unique)",
        "(id uuid primary key, code text)",
        "(id text primary key collate nocase, code text unique collate nocase)",
        "(id int, code text, primary key (id, code))",
        "(id int primary key, code text not null default 'none' unique) without rowid",
        "(id int primary key, code text); create unique index i on item (code collate nocase)",
        "(id int primary key, code text); create unique index i on item (lower(code))",
        "(id int primary key, code text); create unique index i on item (code) where id > 0"
      })
  void noWriteCostsAStepForEachRow(String definition) {
    sqlite.execute(("create table item " + definition).split(";", -1));
    sqlite.execute(
        "with recursive n (i) as (select 1 union all select i + 1 from n where i < %s)"
                .formatted(ROWS)
            + " insert into item select i, 'c' || i from n");
    sqlite.provider().provision(ALL);
    for (String write : WRITES) {
      long steps = sqlite.jdbc(connection -> stepsOf(connection, write));
      assertThat(steps).as(write).isPositive().isLessThan(ROWS / 2);
    }
  }

  private static long stepsOf(Connection connection, String write) throws SQLException {
    AtomicLong steps = new AtomicLong();
    SQLiteConnection raw = connection.unwrap(SQLiteConnection.class);
    ProgressHandler.setHandler(
        raw,
        1,
        new ProgressHandler() {
          @Override
          protected int progress() {
            steps.incrementAndGet();
            return 0;
          }
        });
    try (Statement statement = connection.createStatement()) {
      statement.execute(write);
    } finally {
      ProgressHandler.clearHandler(raw);
    }
    return steps.get();
  }
}
