package dev.tidemark.engine.internal.admin;

import dev.tidemark.api.Member;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.ReplicaStatus;
import dev.tidemark.api.Scope;
import dev.tidemark.api.TableStatus;
import dev.tidemark.api.TrackingEstimate;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Transactions;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.Pager;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.Session;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Counts what tracking holds, and estimates what it will. */
public final class Statuses {
  private static final int SAMPLED_KEYS = 256;

  private final Database database;
  private final Connection connection;
  private final Readers readers;
  private final Map<TableLedger, TrackedTable> tables = new LinkedHashMap<>();
  private final Map<TableLedger, Long> unsealed = new HashMap<>();
  // Members that have read equally far share one count.
  private final Map<List<Object>, Long> changedSince = new HashMap<>();

  private Statuses(Database database, Connection connection, KnownSchema known, Ledger ledger)
      throws SQLException {
    this.database = database;
    this.connection = connection;
    this.readers = new Readers(connection, ledger, database.ledgers().peers());
    for (TableLedger entry : ledger.tables.values()) {
      TrackedTable table = known.tableOrStandIn(entry.name);
      if (known.has(entry.name) && known.has(table.versions().schema().name())) {
        tables.put(entry, table);
        // A log cannot be read against another key, or before it has been given its new columns.
        boolean readable = entry.keySignature == table.keySignature() && known.hasWholeLog(table);
        unsealed.put(entry, readable ? countUnsealed(table) : 0);
      }
    }
  }

  public static ReplicaStatus read(Database database) {
    KnownSchema known = database.schema();
    try (Session session = database.open(Transactions.Access.SNAPSHOT)) {
      session.begin();
      Ledger ledger = database.ledgers().read(session.connection(), known).orElse(null);
      if (ledger == null) {
        return new ReplicaStatus(Optional.empty(), List.of(), List.of());
      }
      Statuses statuses = new Statuses(database, session.connection(), known, ledger);
      return new ReplicaStatus(Optional.of(ledger.id), statuses.tables(known), statuses.members());
    } catch (SQLException e) {
      throw database.failure("read the status", e);
    }
  }

  private long countUnsealed(TrackedTable table) throws SQLException {
    AtomicReference<RowKey> last = new AtomicReference<>();
    AtomicLong keys = new AtomicLong();
    table
        .log()
        .scan(
            connection,
            (id, operation, time, exists, values) -> {
              RowKey key = table.key(values);
              keys.addAndGet(key.equals(last.getAndSet(key)) ? 0 : 1);
            });
    return keys.get();
  }

  private List<TableStatus> tables(KnownSchema known) throws SQLException {
    List<TableStatus> statuses = new ArrayList<>();
    for (Map.Entry<TableLedger, TrackedTable> each : tables.entrySet()) {
      TableLedger entry = each.getKey();
      TrackedTable table = each.getValue();
      long bytes = 0;
      for (TableSchema tracking : List.of(table.capture().log(), table.versions().schema())) {
        bytes +=
            known.has(tracking.name())
                ? database.dialect().table(tracking).storedBytes(connection)
                : 0;
      }
      statuses.add(
          new TableStatus(
              entry.name.toString(),
              unsealed.getOrDefault(entry, 0L) + readers.countUnsent(table, entry, Long.MAX_VALUE),
              count(table, 0, entry.changedTick, true),
              entry.parkedRows(),
              bytes));
    }
    return statuses;
  }

  private List<Member> members() throws SQLException {
    List<Member> members = new ArrayList<>();
    for (Map.Entry<ReplicaId, Peer> reader : readers.all().entrySet()) {
      long unread = 0;
      for (Map.Entry<TableLedger, TrackedTable> each : tables.entrySet()) {
        long held = readers.heldUpTo(reader.getKey(), each.getKey());
        unread += held == Long.MAX_VALUE ? 0 : changedSince(each.getKey(), each.getValue(), held);
      }
      members.add(
          new Member(
              reader.getKey(),
              Instant.ofEpochMilli(reader.getValue().lastSyncedAt),
              unread,
              readers.isOutdated(reader.getKey()),
              reader.getValue().retired));
    }
    members.sort(Comparator.comparing(Member::lastSync));
    return members;
  }

  private long changedSince(TableLedger entry, TrackedTable table, long tick) throws SQLException {
    Long rows = changedSince.get(List.of(entry, tick));
    if (rows == null) {
      rows =
          unsealed.getOrDefault(entry, 0L)
              + count(table, tick, entry.changedTick, false)
              + count(table, tick, entry.changedTick, true);
      changedSince.put(List.of(entry, tick), rows);
    }
    return rows;
  }

  private long count(TrackedTable table, long after, long upTo, boolean deleted)
      throws SQLException {
    return after >= upTo
        ? 0
        : table
            .versions()
            .count(connection, RowVersion.slot(after, deleted), RowVersion.slot(upTo, deleted));
  }

  public static List<TrackingEstimate> estimate(Database database, Scope scope) {
    return database.peek(
        "estimate the tracking",
        connection -> {
          List<TrackingEstimate> estimates = new ArrayList<>();
          for (TrackedTable table : database.schema(connection).view(scope).tables()) {
            SqlTable keys = table.keyAnd(List.of());
            List<@Nullable Object[]> sample = Pager.byKey(keys).next(connection, SAMPLED_KEYS);
            double keyBytes =
                sample.stream()
                    .mapToInt(key ->
                        table.key(key).stored() instanceof byte[] bytes ? bytes.length : Long.BYTES)
                    .average()
                    .orElse(Long.BYTES);
            long rows =
                sample.size() < SAMPLED_KEYS
                    ? sample.size()
                    : Math.max(sample.size(), keys.estimateRows(connection));
            // The key stands in the row and in the index by tick.
            estimates.add(
                new TrackingEstimate(
                    table.name().toString(),
                    rows,
                    database.dialect().bytesPerVersion() + Math.round(2 * keyBytes)));
          }
          return estimates;
        });
  }
}
