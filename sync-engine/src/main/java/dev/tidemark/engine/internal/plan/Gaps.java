package dev.tidemark.engine.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.TableName;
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
   * Returns whether a column is to be added at the side that lacks it.
   *
   * @param name what that side would call it
   */
  boolean addsColumn(Side side, TableName table, String name, Column column, SyncDirection way) {
    boolean dropped =
        !Names.matching(
                name, schema(side).dropped().columns().getOrDefault(table, List.of()), each -> each)
            .isEmpty();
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
}
