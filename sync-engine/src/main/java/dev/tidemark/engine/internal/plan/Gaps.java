package dev.tidemark.engine.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.internal.slice.ColumnChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides about the tables and columns that only one side has: add, leave out, or refuse. */
final class Gaps {
  private final Map<Side, ScopeSchema> sides;
  private final boolean addsColumns;
  private final List<String> problems;
  private final List<String> leftOut = new ArrayList<>();

  Gaps(ScopeSchema local, ScopeSchema remote, boolean addsColumns, List<String> problems) {
    this.sides = Map.of(Side.LOCAL, local, Side.REMOTE, remote);
    this.addsColumns = addsColumns;
    this.problems = problems;
  }

  List<String> leftOut() {
    return leftOut;
  }

  /** Returns whether a listed table that neither side has was there once. */
  boolean wasDropped(ScopeTable listed) {
    return hasDropped(Side.REMOTE, listed.name())
        || hasDropped(Side.LOCAL, listed.mapping().localName());
  }

  /** Returns whether a table is not to be created at the side that lacks it. */
  boolean leavesOutTable(Side side, TableName table, @Nullable ScopeTable listed) {
    String name =
        listed == null
            ? table.toString()
            : side == Side.LOCAL ? listed.mapping().localName() : listed.name();
    // Unless it is listed, a name without a schema is exact, and means no table of another schema.
    boolean dropped =
        listed == null
            ? !Names.matching(name, schema(side).dropped().tables(), TableName::toString).isEmpty()
            : hasDropped(side, name);
    if (dropped || !schema(side).acceptsAdditions()) {
      leftOut.add("Table " + table + " is left out: " + reason(side, dropped));
      return true;
    }
    return false;
  }

  /**
   * A renamed column would pass for one dropped and one added, and writes to the old go nowhere.
   */
  void refuseRenames(Lack one, Lack other) {
    for (Lack lack : List.of(one, other)) {
      Lack opposite = lack.side() == one.side() ? other : one;
      for (Column old : lack.columns()) {
        opposite.columns().stream()
            .filter(column ->
                hasDropped(lack, old)
                    && !hasDropped(opposite, column)
                    && column.kind() == old.kind()
                    && opposite.placeOf(column) == lack.placeOf(old))
            .findFirst()
            .ifPresent(column ->
                problems.add(
                    ("Column %s of table %s may have been renamed to %s at the %s side. Rename it at the other too, or map it with"
                            + " localColumn. If it was dropped, drop it at the other too.")
                        .formatted(
                            old.name(), lack.table().name(), column.name(), name(lack.side()))));
      }
    }
  }

  List<Column> columnsToAdd(Lack lack, SyncDirection way) {
    return lack.columns().stream()
        .filter(column ->
            addsColumn(lack.side(), lack.table().name(), hasDropped(lack, column), column, way))
        .toList();
  }

  private boolean hasDropped(Lack lack, Column column) {
    List<String> dropped =
        schema(lack.side()).dropped().columns().getOrDefault(lack.table().name(), List.of());
    return !Names.matching(
            lack.renaming().column(column.name()).orElse(column.name()), dropped, name -> name)
        .isEmpty();
  }

  private boolean addsColumn(
      Side side, TableName table, boolean dropped, Column column, SyncDirection way) {
    boolean arrives =
        way.allows(side == Side.LOCAL ? SyncDirection.DOWNLOAD : SyncDirection.UPLOAD);
    boolean leaves = way.allows(side == Side.LOCAL ? SyncDirection.UPLOAD : SyncDirection.DOWNLOAD);
    boolean wanted = arrives && !dropped && addsColumns && schema(side).acceptsAdditions();
    String start = "Column " + column.name() + " of table " + table;
    if (ColumnChoice.needsValue(column) && (wanted || leaves)) {
      problems.add(
          start
              + " is missing at the "
              + name(side)
              + " side, and is NOT NULL with no default at the other. "
              + (dropped ? "Drop it there too" : "Add it where it is missing")
              + ", or give it a default.");
    } else if (wanted && column.generation().isIdentity()) {
      problems.add(
          start
              + " is an identity, and is missing at the "
              + name(side)
              + " side. Add it there, or exclude it from the scope.");
    } else if (wanted) {
      return true;
    } else if (arrives) {
      leftOut.add(start + " is left out: " + reason(side, dropped));
    }
    return false;
  }

  private boolean hasDropped(Side side, String table) {
    return !TableNames.find(table, schema(side).dropped().tables(), name -> name, "").isEmpty();
  }

  private static String reason(Side side, boolean dropped) {
    return "the "
        + name(side)
        + " side "
        + (dropped ? "has dropped it." : "lacks it, and is not to be changed.");
  }

  private ScopeSchema schema(Side side) {
    return requireNonNull(sides.get(side));
  }

  private static String name(Side side) {
    return side.name().toLowerCase(Locale.ROOT);
  }

  /**
   * The columns that one side's table lacks.
   *
   * @param counterpart the other side's table, which has them
   * @param renaming what this side would call them
   */
  record Lack(
      Side side,
      TableSchema table,
      TableSchema counterpart,
      List<Column> columns,
      Renaming renaming) {
    /** Returns how many columns that both sides have stand before one of these. */
    long placeOf(Column column) {
      return counterpart.columns().stream()
          .takeWhile(each -> !each.equals(column))
          .filter(each -> each.insertable() && !columns.contains(each))
          .count();
    }
  }
}
