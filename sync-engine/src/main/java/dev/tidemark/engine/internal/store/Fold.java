package dev.tidemark.engine.internal.store;

import dev.tidemark.engine.dialect.Capture;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The pending entries of one key, taken together. Their order in the log says nothing. */
final class Fold {
  long time;
  boolean exists = true;

  /** Whether an entry has no old values, as one from before the triggers logged them. */
  boolean mayLackOldValues;

  private int insertsLessDeletes;
  private @Nullable Object @Nullable [] firstOld;
  private @Nullable BitSet varying;
  private @Nullable Map<RowKey, @Nullable Object[]> filterValues;

  void add(int operation, long writtenAt, boolean rowExists) {
    time = Math.max(time, writtenAt);
    insertsLessDeletes += operation;
    exists &= operation == Capture.UPDATE || rowExists;
  }

  /** Takes what the watched columns held before a write. The filtered ones come first. */
  void addOld(@Nullable Object[] old, int filtered) {
    if (firstOld == null || varying == null || filterValues == null) {
      firstOld = old;
      varying = new BitSet();
      filterValues = new LinkedHashMap<>();
    }
    for (int i = 0; i < old.length; i++) {
      varying.set(i, varying.get(i) || !Values.same(firstOld[i], old[i]));
    }
    mayLackOldValues |=
        old.length > filtered && Arrays.stream(old, filtered, old.length).allMatch(Objects::isNull);
    @Nullable Object[] values = Arrays.copyOf(old, filtered);
    filterValues.putIfAbsent(RowKey.of(values, false), values);
  }

  boolean wasBorn() {
    return insertsLessDeletes > 0;
  }

  boolean cameAndWent() {
    return !exists && insertsLessDeletes == 0;
  }

  /** Returns whether a watched column may have changed on the way to its present value. */
  boolean changed(int column, @Nullable Object now) {
    return firstOld == null
        || varying == null
        || varying.get(column)
        || !Values.same(firstOld[column], now);
  }

  /** Returns what the filtered columns may have held at the last seal, with null for no row. */
  Collection<@Nullable Object @Nullable []> earlierFilterValues() {
    return wasBorn() || filterValues == null
        ? Collections.singletonList(null)
        : new ArrayList<>(filterValues.values());
  }
}
