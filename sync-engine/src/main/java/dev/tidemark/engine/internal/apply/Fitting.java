package dev.tidemark.engine.internal.apply;

import dev.tidemark.api.protocol.Unchanged;
import dev.tidemark.api.protocol.ValueNeededException;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.value.Conversions;
import dev.tidemark.engine.value.MisfitException;
import dev.tidemark.engine.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns incoming values into what this replica's columns hold. */
final class Fitting {
  private Fitting() {}

  /** Starts a row's plan. A value that does not fit becomes its problem. */
  static RowPlan plan(TargetTable table, Incoming incoming) {
    @Nullable Object[] values = incoming.values().clone();
    Problem problem = fit(table, values);
    RowPlan plan = new RowPlan(table, table.keyOf(values), incoming);
    plan.after = incoming.deleted() ? null : values;
    String fault = incoming.fault();
    plan.problem = fault == null ? problem : Problem.of(Problem.Kind.REFUSED, fault);
    return plan;
  }

  /** Returns whether the plan's key is one that the table could hold, and so be asked for. */
  static boolean keyFits(RowPlan plan) {
    return plan.problem == null
        || plan.incoming == null
        || fit(plan.table, Arrays.copyOf(plan.incoming.values(), plan.key.values().length)) == null;
  }

  /** Fits values in place, up to the first that does not fit. */
  static @Nullable Problem fit(TargetTable table, @Nullable Object[] values) {
    List<ColumnMapping> mappings = table.rows.all().mappings();
    int keySize = table.rows.key().size();
    for (int i = 0; i < values.length; i++) {
      ColumnMapping mapping = mappings.get(i);
      Object value = values[i];
      try {
        if (value != null && mapping.column().insertable() && !(value instanceof Unchanged)) {
          Object fitted = mapping.fit(value);
          if (i < keySize && isCoarser(fitted, value, mapping.column())) {
            throw new MisfitException("would become another key");
          }
          values[i] = fitted;
        } else if (value == null && i < keySize) {
          throw new MisfitException("is NULL in a key");
        }
      } catch (MisfitException e) {
        return Problem.of(
            Problem.Kind.REFUSED,
            "Column %s (%s) cannot hold the value, which %s. Change the value or widen the column."
                .formatted(mapping.column().name(), mapping.column().type(), e.getMessage()));
      }
    }
    return null;
  }

  private static boolean isCoarser(Object fitted, Object sent, Column column) {
    if (fitted instanceof UUID && sent instanceof String) {
      return !fitted.toString().equals(sent); // In capitals, it would go back as other text.
    }
    return (column.kind().hasFraction() || column.kind() == ValueKind.CHAR)
        && fitted.getClass() == sent.getClass()
        && !Values.asKey(fitted).equals(Values.asKey(sent));
  }

  /** Puts the held value in the place of each that the source left out as unchanged. */
  static void restoreUnchanged(RowPlan plan, Incoming incoming) {
    @Nullable Object[] next = plan.after;
    for (int i = 0; next != null && i < next.length; i++) {
      if (next[i] instanceof Unchanged unchanged) {
        if (plan.before == null || Hashes.ofValue(plan.before[i]) != unchanged.hash()) {
          throw new ValueNeededException(
              "Table " + plan.table.name() + " lacks a value that was not sent.");
        }
        next[i] = plan.before[i];
        incoming.values()[i] = plan.before[i];
      }
    }
  }

  /** Keeps each held value of which the incoming one is only the source's coarser copy. */
  static void keepFinerValues(RowPlan plan, Incoming incoming) {
    @Nullable Object[] held = plan.before;
    @Nullable Object[] next = plan.after;
    if (held == null || next == null) {
      return;
    }
    for (int i = plan.key.values().length; i < next.length; i++) {
      ColumnType source = incoming.sourceTypes().get(i);
      if (source.equals(ColumnType.UNSETTLED)
          || Values.same(held[i], next[i])
          || isCopyOf(held[i], incoming.values()[i], source)) {
        next[i] = held[i];
      }
    }
  }

  private static boolean isCopyOf(@Nullable Object held, @Nullable Object sent, ColumnType source) {
    boolean mayBeCoarser =
        source.kind().hasFraction()
            || source.kind() == ValueKind.CHAR
            || source.kind() == ValueKind.REAL
            || source.kind() == ValueKind.UUID;
    try {
      return mayBeCoarser && held != null && Conversions.fit(held, source).equals(sent);
    } catch (MisfitException e) {
      return false; // The source could not have held it, so what it sent is no copy.
    }
  }
}
