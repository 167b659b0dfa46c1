package dev.tidemark.engine.internal.store;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.slice.EarlierVersion;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The versions of one table's changed rows. A row that has none has the table's baseline. */
public final class VersionTable {
  private static final List<String> BY_SLOT = List.of("slot", "row_key");
  private static final int MANY_KEYS = 256;
  // Stands where a vector's size would, which is never 0. The slot's tick then tells all the dots.
  private static final int OWN_INSERT = 0;

  private final SqlTable table;

  VersionTable(SqlTable table) {
    this.table = table;
  }

  public TableSchema schema() {
    return table.schema();
  }

  public boolean isEmpty(Connection connection) throws SQLException {
    return table.isEmpty(connection);
  }

  public long count(Connection connection, long afterSlot, long lastSlot) throws SQLException {
    return table.count(connection, "slot", afterSlot, lastSlot);
  }

  /** Returns the version of each key, or null where there is none. */
  public @Nullable RowVersion[] find(Connection connection, List<RowKey> keys) throws SQLException {
    @Nullable RowVersion[] found = new RowVersion[keys.size()];
    if (!keys.isEmpty() && !hasNoneAmong(connection, keys)) {
      table.match(
          connection,
          schema().primaryKey(),
          storedKeys(keys),
          false,
          (probe, row) -> found[probe] = decode(row, keys.get(probe)));
    }
    return found;
  }

  /** New rows mostly have rising numbers, and then one question saves a look-up for each. */
  private boolean hasNoneAmong(Connection connection, List<RowKey> keys) throws SQLException {
    if (keys.size() < MANY_KEYS || !keys.stream().allMatch(key -> key.stored() instanceof Long)) {
      return false;
    }
    long least = (Long) Collections.min(keys).stored();
    List<@Nullable Object> before = least == Long.MIN_VALUE ? List.of() : List.of(least - 1);
    return new Pager(table, schema().primaryKey(), before, Collections.max(keys).stored())
        .next(connection, 1)
        .isEmpty();
  }

  /** Walks the versions in the order in which they were made, past a slot or a slot and key. */
  public Pager bySlot(List<@Nullable Object> after, long lastSlot) {
    return new Pager(table, BY_SLOT, after, lastSlot);
  }

  public Pager all() {
    return Pager.byKey(table);
  }

  public static RowVersion decode(@Nullable Object[] row) {
    return decode(row, null);
  }

  private static RowVersion decode(@Nullable Object[] row, @Nullable RowKey known) {
    Decoder in = new Decoder(Rows.bytes(row, 2));
    long slot = Rows.number(row, 1);
    boolean deleted = slot >= RowVersion.FIRST_TOMBSTONE_SLOT;
    long tick = slot - RowVersion.slot(0, deleted);
    boolean isShort = Rows.bytes(row, 2)[0] == OWN_INSERT;
    Version version = isShort ? readOwnInsert(in, tick) : in.version();
    ReplicaId cameFrom = !isShort && in.flag() ? in.replica(version.vector()) : null;
    List<Departure> departures = in.hasMore() ? in.list(() -> Departure.read(in)) : List.of();
    List<EarlierVersion> earlier =
        in.hasMore() ? in.list(() -> EarlierVersion.read(in)) : List.of();
    RowKey key = known != null ? known : RowKey.ofStored(requireNonNull(row[0]), in::values);
    return new RowVersion(key, version, deleted, tick, cameFrom, departures, earlier);
  }

  private static Version readOwnInsert(Decoder in, long tick) {
    in.count();
    return insertAt(new Dot(in.replica(), tick), in.count());
  }

  private static Version insertAt(Dot dot, long time) {
    return new Version(Knowledge.of(dot.replica(), dot.tick()), dot, time, dot, Version.Kind.WRITE);
  }

  private static boolean isOwnInsert(RowVersion row) {
    Version version = row.version();
    return row.cameFrom() == null
        && version.origin().tick() == row.tick()
        && version.equals(insertAt(version.origin(), version.time()));
  }

  private static List<@Nullable Object[]> storedKeys(List<RowKey> keys) {
    return keys.stream().<@Nullable Object[]>map(key -> new Object[] {key.stored()}).toList();
  }

  public Writer writer() {
    return new Writer();
  }

  /** Collects changes to the version table, and writes them set-based. */
  public final class Writer {
    private final List<@Nullable Object[]> inserts = new ArrayList<>();
    private final List<RowUpdate> updates = new ArrayList<>();
    private final List<RowKey> deletes = new ArrayList<>();
    private final Encoder out = new Encoder();

    private Writer() {}

    public void put(RowVersion next, boolean replacesOne) {
      out.clear();
      if (next.version().vector().size() == 0) {
        throw new IllegalArgumentException("A version must name at least one replica.");
      } else if (isOwnInsert(next)) {
        out.count(OWN_INSERT);
        out.replica(next.version().origin().replica());
        out.count(next.version().time());
      } else {
        out.version(next.version());
        out.optional(next.cameFrom(), peer -> out.replica(peer, next.version().vector()));
      }
      boolean goesOn = next.key().isDigest() || !next.earlier().isEmpty();
      if (goesOn || !next.departures().isEmpty()) {
        out.list(next.departures(), departure -> departure.write(out));
      }
      if (goesOn) {
        out.list(next.earlier(), earlier -> earlier.write(out));
      }
      if (next.key().isDigest()) {
        out.values(next.key().values());
      }
      @Nullable Object[] row = {next.key().stored(), next.slot(), out.toBytes()};
      if (replacesOne) {
        updates.add(new RowUpdate(new Object[] {row[0], null, null}, row));
      } else {
        inserts.add(row);
      }
    }

    public void remove(RowKey key) {
      deletes.add(key);
    }

    public void flush(Connection connection) throws SQLException {
      Rows.write(connection, table, storedKeys(deletes), updates, inserts);
      deletes.clear();
      updates.clear();
      inserts.clear();
    }
  }
}
