package dev.tidemark.engine.internal.store;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.value.Conversions;
import dev.tidemark.engine.value.Values;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An index of changes by the values that filters read, before and after each. It lets a member find
 * its own changes without reading those of other members.
 */
public final class Trail {
  private static final int PAGE = 4096;
  private static final int MOST_DEPARTURES = 64;

  private final SqlTable trail;

  Trail(SqlTable trail) {
    this.trail = trail;
  }

  /** Text is tagged loosely, since a foreign key may match in another letter case. */
  public static long tag(TrackedTable table, String column, Object value) {
    Encoder out = new Encoder();
    out.count(table.id());
    out.text(column);
    out.value(
        value instanceof String text
            ? Conversions.unpadded(text).toLowerCase(Locale.ROOT)
            : Values.asKey(value));
    return Hashes.of(out.toBytes());
  }

  /** Tags the rows that one member holds although it may not. */
  public static long noticeTag(TrackedTable table, ReplicaId member) {
    return tag(table, "", member.value());
  }

  /** Returns the rows that were given any of the tags after a tick. */
  public Set<RowKey> keys(Connection connection, TrackedTable table, Set<Long> tags, long afterTick)
      throws SQLException {
    Set<RowKey> keys = new HashSet<>();
    if (!tags.isEmpty()) {
      trail.matchAbove(
          connection,
          List.of("tag", "tick"),
          List.copyOf(tags),
          afterTick,
          row -> {
            if (Rows.number(row, 3) == table.id()) {
              keys.add(table.key(new Decoder(Rows.bytes(row, 4)).values()));
            }
          });
    }
    return keys;
  }

  public Pager all() {
    return Pager.byKey(trail);
  }

  /**
   * Forgets the old entries of the next page. Members that had not read them compare keys instead.
   */
  public void forget(Transaction tx, Pager entries, long lastOldTick) throws SQLException {
    List<@Nullable Object[]> old = new ArrayList<>();
    for (@Nullable Object[] row : entries.next(tx.connection(), PAGE)) {
      long tick = Rows.number(row, 1);
      TableLedger table = tx.ledger().tables.get((int) Rows.number(row, 3));
      if (table != null && tick <= lastOldTick) {
        table.forgottenTick = Math.max(table.forgottenTick, tick);
      }
      if (table == null || tick <= lastOldTick) {
        old.add(trail.key().pick(row));
      }
    }
    Rows.write(tx.connection(), trail, old, List.of(), List.of());
  }

  public Writer writer(Transaction tx, TrackedTable table) {
    return new Writer(tx, table);
  }

  /** Collects the entries of one table. */
  public final class Writer {
    private final Transaction tx;
    private final TrackedTable table;
    private final List<@Nullable Object[]> entries = new ArrayList<>();

    private Writer(Transaction tx, TrackedTable table) {
      this.tx = tx;
      this.table = table;
    }

    /**
     * Notes a change, and returns the row's departures with those that it makes.
     *
     * @param earlier what the filtered columns have held since the last version; null for no row
     * @param now what they hold, or null if the row is gone
     */
    public List<Departure> changed(
        RowKey key,
        @Nullable RowVersion old,
        Collection<@Nullable Object @Nullable []> earlier,
        @Nullable Object @Nullable [] now) {
      TableLedger ledger = tx.ledger().of(table);
      List<Departure> departures = new ArrayList<>(old == null ? List.of() : old.departures());
      Set<Long> tags = new HashSet<>(tagsOf(now));
      // If it has been away and back, what it holds now may be what it held at first.
      if (earlier.stream().anyMatch(values -> !Arrays.deepEquals(values, now))) {
        for (@Nullable Object[] values : earlier) {
          departures.add(new Departure(tx.dot().tick(), values == null ? null : byId(values)));
          tags.addAll(tagsOf(values));
        }
      }
      if (departures.size() > MOST_DEPARTURES) {
        ledger.forgottenTick =
            Math.max(
                ledger.forgottenTick, departures.get(departures.size() - MOST_DEPARTURES).tick());
      }
      departures.removeIf(departure -> departure.tick() <= ledger.forgottenTick);
      tags.forEach(tag -> add(tag, key));
      return departures;
    }

    /** Has a member's next download evict the row, unless it is in the member's slice by then. */
    public void notice(ReplicaId member, RowKey key) {
      add(noticeTag(table, member), key);
      tx.ledger().of(table).changedTick = tx.dot().tick();
      tx.noteAuthored();
    }

    private Map<Integer, @Nullable Object> byId(@Nullable Object[] values) {
      Map<Integer, @Nullable Object> byId = new HashMap<>();
      for (int i = 0; i < values.length; i++) {
        byId.put(table.filterColumnIds().get(i), values[i]);
      }
      return byId;
    }

    private List<Long> tagsOf(@Nullable Object @Nullable [] values) {
      List<Long> tags = new ArrayList<>();
      for (int i = 0; values != null && i < values.length; i++) {
        Object value = values[i];
        if (value != null) {
          tags.add(tag(table, table.filterColumns().get(i), value));
        }
      }
      return tags;
    }

    private void add(long tag, RowKey key) {
      Encoder out = new Encoder();
      out.values(key.values());
      entries.add(
          new Object[] {tag, tx.dot().tick(), tx.nextSerial(), (long) table.id(), out.toBytes()});
    }

    public void flush() throws SQLException {
      Rows.write(tx.connection(), trail, List.of(), List.of(), entries);
      entries.clear();
    }
  }
}
