package dev.tidemark.sqlite.internal;

import static dev.tidemark.sqlite.internal.SqliteSyntax.columns;
import static dev.tidemark.sqlite.internal.SqliteSyntax.quoted;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks deferred foreign keys for the rows just written. SQLite itself checks them only at the
 * commit, where one bad row would fail all, and has no way to ask sooner.
 */
final class ReferenceCheck {
  private static final String FOREIGN_KEY_VIOLATION = "23503";

  private final Connection connection;
  private final Definitions definitions;
  private final boolean allDeferred;
  private final Set<Suspects> suspects = new LinkedHashSet<>();
  private final Set<Rows> followed = new HashSet<>();

  ReferenceCheck(Connection connection, Definitions definitions, boolean allDeferred) {
    this.connection = connection;
    this.definitions = definitions;
    this.allDeferred = allDeferred;
  }

  boolean defers(Definition child) {
    return allDeferred || child.declares(Definition.Clause.INITIALLY_DEFERRED);
  }

  /** Returns whether a change to the table's rows can break a deferred key. */
  boolean concerns(TableName table) {
    return concerns(table, new HashSet<>());
  }

  private boolean concerns(TableName table, Set<TableName> seen) {
    return seen.add(table)
        && definitions.referringTo(table).stream()
            .anyMatch(referrer ->
                defers(referrer.child())
                    || (referrer.key().onDelete() == ForeignKey.Action.CASCADE
                        && concerns(referrer.child().schema().name(), seen)));
  }

  /** Notes rows whose foreign key has been written. */
  void refers(Rows rows, ForeignKey key) {
    suspects.add(new Suspects(rows, key));
  }

  /** Notes the children of rows that are about to change or go, as far as deletes cascade. */
  void leaves(Rows first) throws SQLException {
    List<Rows> pending = new ArrayList<>(List.of(first));
    while (!pending.isEmpty()) {
      Rows parents = pending.removeLast();
      for (Definitions.Referrer referrer : definitions.referringTo(parents.table())) {
        ForeignKey key = referrer.key();
        String select = "select " + columns("t.", key.parentColumns());
        for (@Nullable Object[] values : parents.query(connection, select, "")) {
          Rows children =
              new Rows(referrer.child().schema().name(), key.columns(), Arrays.asList(values));
          if (defers(referrer.child())) {
            refers(children, key);
          }
          if (key.onDelete() == ForeignKey.Action.CASCADE && followed.add(children)) {
            pending.add(children);
          }
        }
      }
    }
  }

  /** Throws if any noted row lacks its parent. */
  void verify() throws SQLException {
    for (Suspects each : suspects) {
      ForeignKey key = each.key();
      String orphan =
          " and %s and not exists (select 1 from %s p where (%s) = (%s)) limit 1"
              .formatted(
                  key.columns().stream()
                      .map(column -> "t." + quoted(column) + " is not null")
                      .collect(joining(" and ")),
                  quoted(key.parent()),
                  columns("p.", key.parentColumns()),
                  columns("t.", key.columns()));
      if (!each.rows().query(connection, "select 1", orphan).isEmpty()) {
        throw new SQLException(
            "FOREIGN KEY constraint failed: %s %s refers to no row of %s"
                .formatted(each.rows().table(), key.columns(), key.parent()),
            FOREIGN_KEY_VIOLATION);
      }
    }
  }

  /** The rows of a table whose columns hold some stored values. */
  record Rows(TableName table, List<String> names, List<@Nullable Object> values) {

    private List<@Nullable Object[]> query(Connection connection, String select, String rest)
        throws SQLException {
      String equal =
          names.stream().map(name -> "t." + quoted(name) + " = ?").collect(joining(" and "));
      String sql = select + " from " + quoted(table) + " t where " + equal + rest;
      return Jdbc.query(connection, sql, Lookup::storedRow, values.toArray());
    }
  }

  private record Suspects(Rows rows, ForeignKey key) {}
}
