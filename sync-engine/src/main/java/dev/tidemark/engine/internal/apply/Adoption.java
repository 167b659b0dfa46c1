package dev.tidemark.engine.internal.apply;

import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.hash.Buckets;
import dev.tidemark.engine.internal.store.RowVersion;
import dev.tidemark.engine.internal.store.Sealer;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TableScan;
import dev.tidemark.engine.internal.store.VersionTable;
import java.sql.SQLException;

/** Gives a table the source's baseline, so that the rows which both hold alike need no versions. */
final class Adoption {
  private Adoption() {}

  static void adopt(Work work, TargetTable table, FeedHeader.Baseline offer) throws SQLException {
    TableLedger ledger = work.ledger(table);
    if (ledger.baseline.covers(offer.vector())) {
      return;
    }
    if (ledger.baselineTick != table.request.baselineTick()) {
      throw new SyncBusyException(
          "Another sync was loading table " + table.name() + " at the same time. Try again.", null);
    }
    boolean hasRows = ledger.baselineTick > 0;
    if (hasRows && !offer.differing().chosen().isEmpty()) {
      setAside(work, table, offer);
    }
    // Writes so far were made on top of the old baseline, and must not inherit the new one.
    Sealer.seal(work.tx(), table.tracked, work.connection(), work.deadline(), version -> {});
    boolean othersKnowIt = hasRows && ledger.baselineShared;
    ledger.baseline = othersKnowIt ? ledger.baseline.join(offer.vector()) : offer.vector();
    ledger.baselineShared = true;
    if (hasRows) {
      ledger.baselineTick = work.tx().dot().tick();
      ledger.changedTick = ledger.baselineTick;
      work.tx().noteAuthored();
    }
  }

  /** Writes down the old baseline for each row that the source may not hold alike. */
  private static void setAside(Work work, TargetTable table, FeedHeader.Baseline offer)
      throws SQLException {
    Version old = Version.baseline(work.ledger(table).baseline);
    long tick = work.tx().dot().tick();
    Buckets buckets = new Buckets(table.rows.key().size());
    VersionTable.Writer writer = table.tracked.versions().writer();
    TableScan.forEachBaselineRow(
        work.connection(),
        table.tracked,
        table.tracked.rows(table.columns.subList(0, table.rows.key().size())),
        () -> {
          work.deadline().check();
          writer.flush(work.connection());
        },
        row -> {
          if (buckets.isIn(offer.differing(), row)) {
            writer.put(new RowVersion(table.keyOf(row), old, false, tick, null), false);
          }
        });
  }
}
