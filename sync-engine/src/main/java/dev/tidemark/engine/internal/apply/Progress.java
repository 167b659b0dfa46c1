package dev.tidemark.engine.internal.apply;

import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.Sealer;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.Touches;
import java.sql.SQLException;

/** Notes in the ledger what a pass has brought each table. */
final class Progress {
  private Progress() {}

  /** Runs with the first batch, since a pass that breaks off has had its effects too. */
  static void started(Work work, TargetTable table, Peer source) {
    TableLedger ledger = work.ledger(table);
    Share share = table.request.share();
    if (work.side() == Side.LOCAL && share == Share.FEWER_ROWS) {
      source.leaveSlice(ledger, work.scope().name(), work.request().slice());
      ledger.partial = true;
      ledger.wholeScope = ledger.wholeScope.equals(work.scope().name()) ? "" : ledger.wholeScope;
    }
    if (ledger.syncedColumns.isEmpty() && (work.side() == Side.LOCAL || share == Share.WHOLE)) {
      ledger.syncedColumns.addAll(table.columnIds());
      ledger.columnSource = work.side() == Side.LOCAL ? work.source() : null;
    }
    if (work.side() == Side.REMOTE) {
      source.noteUpload(ledger, table.columnIds(), false);
    }
  }

  /** Runs before each commit. */
  static void wrote(Work work, TargetTable table, Peer source) {
    TableLedger ledger = work.ledger(table);
    if (work.side() == Side.LOCAL) {
      // Versions and the cursor have moved on without the columns that this scope leaves out.
      ledger.syncedColumns.retainAll(table.columnIds());
    }
    if (table.evicted) {
      source.forgetOtherSlices(ledger, work.scope().name());
    }
  }

  static void finished(
      Work work, TargetTable table, Peer source, FeedHeader.Table theirs, long tick)
      throws SQLException {
    Ledger all = work.tx().ledger();
    TableLedger ledger = work.ledger(table);
    Share share = table.request.share();
    ledger.hasReceived = true;
    Doubts doubts = new Doubts(work, table);
    if (work.side() == Side.LOCAL && share == Share.FEWER_ROWS) {
      source.advanceSlice(ledger, work.scope().name(), work.request().slice(), tick);
      return;
    }
    if (work.side() == Side.LOCAL && !ledger.scopes.contains(ledger.wholeScope)) {
      ledger.wholeScope = work.scope().name();
    }
    boolean missedDeletes =
        source.cursor(ledger) < theirs.forgottenTick()
            && !all.knowledge(ledger).covers(theirs.forgotten());
    if (missedDeletes) {
      ledger.forgotten = ledger.forgotten.join(doubts.trusted(theirs.forgotten()));
      ledger.forgottenTick = work.tx().dot().tick();
    }
    if (work.side() == Side.REMOTE
        && share != Share.WHOLE
        && (missedDeletes || source.cursor(ledger) < theirs.droppedTick())) {
      offerEveryRowAgain(work, table);
    }
    // Knowledge is a claim to hold whole rows, which others rely on; the cursor alone is not.
    if (!ledger.lacksSentRows() && (work.side() == Side.REMOTE || share == Share.WHOLE)) {
      ledger.knowledge = ledger.knowledge.join(doubts.trusted(theirs.knowledge()));
    }
    source.advance(ledger, tick);
  }

  /**
   * A child cannot name the deletes that it has purged, and its Knowledge is about to hide them
   * from this replica. A peer that still knows of one answers the row's new version with a new
   * delete.
   */
  private static void offerEveryRowAgain(Work work, TargetTable table) throws SQLException {
    TableLedger ledger = work.ledger(table);
    if (ledger.mayHoldPurgedRows) {
      ledger.mayHoldPurgedRows = false;
      Touches.logForEveryRow(work.tx(), table.tracked);
      Sealer.seal(work.tx(), table.tracked, work.connection(), work.deadline(), _ -> {});
    }
  }
}
