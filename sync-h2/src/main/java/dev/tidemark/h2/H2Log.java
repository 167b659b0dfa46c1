package dev.tidemark.h2;

import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.dialect.PendingLog;
import dev.tidemark.engine.dialect.Syntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jooq.Name;
import org.jooq.impl.DSL;

/** A pending log in H2. */
final class H2Log extends PendingLog {

  private final Syntax syntax;
  private final Name name;

  H2Log(Dialect dialect, Capture capture) {
    super(dialect, capture, "_ROWID_");
    this.syntax = dialect.syntax();
    this.name = syntax.name(capture.table().name());
  }

  /** Entries lie in the order of their ids, and most have their neighbours deleted too. */
  @Override
  public void delete(Connection connection, List<Object> ids) throws SQLException {
    List<long[]> runs = new ArrayList<>();
    for (long id : ids.stream().mapToLong(Long.class::cast).sorted().toArray()) {
      if (runs.isEmpty() || runs.getLast()[1] != id - 1) {
        runs.add(new long[] {id, id});
      }
      runs.getLast()[1] = id;
    }
    Jdbc.batch(
        connection,
        sql(
            "runs",
            () ->
                syntax.render(
                    "delete from {0} where _ROWID_ between ? and ?",
                    syntax.name(capture().log().name()))),
        runs,
        (statement, run) -> {
          statement.setLong(1, run[0]);
          statement.setLong(2, run[1]);
        });
  }

  @Override
  protected org.jooq.Table<?> table() {
    return H2Table.readingTheRow(capture().table())
        .<org.jooq.Table<?>>map(
            read -> DSL.table("(select * from {0} where {1}) {2}", name, read, DSL.name("t")))
        .orElseGet(super::table);
  }
}
