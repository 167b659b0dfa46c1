package dev.tidemark.sqlite.internal;

import static dev.tidemark.sqlite.internal.SqliteSyntax.quoted;

import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * Updates rows without the further update by which a host's trigger stamps them. A temporary
 * trigger lets one update through at a time. No other connection sees it, and a rollback drops it.
 */
final class Overwrite {
  private Overwrite() {}

  static void run(Connection connection, SqlTable rows, List<RowUpdate> updates)
      throws SQLException {
    Jdbc.execute(connection, "create temp table tidemark_written (unused)");
    Jdbc.execute(
        connection,
        "create temp trigger tidemark_overwrite before update on main."
            + quoted(rows.schema().name().name())
            + " begin select raise(ignore) from tidemark_written; insert into tidemark_written values (1); end");
    for (RowUpdate update : updates) {
      rows.update(connection, List.of(update));
      Jdbc.execute(connection, "delete from temp.tidemark_written");
    }
    Jdbc.execute(connection, "drop trigger temp.tidemark_overwrite");
    Jdbc.execute(connection, "drop table temp.tidemark_written");
  }
}
