package dev.tidemark.engine;

import dev.tidemark.api.RowCounts;
import dev.tidemark.api.RowDifference;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.TableResult;
import dev.tidemark.api.Verification;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.engine.internal.plan.SyncPlan;
import dev.tidemark.engine.internal.plan.TablePair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds the receipts of a sync's passes up to its result. */
final class Tally {
  private final Map<String, Counts> tables = new HashMap<>();

  private final List<RowDifference> oneSided = new ArrayList<>();

  /** Notes the rows that earlier syncs left parked. */
  void start(Link link) {
    for (TablePair pair : link.plan().pairs()) {
      for (Side side : Side.values()) {
        of(pair).parked.put(side, link.table(side, pair).parkedRows());
      }
      of(pair).strangers |= areStrangers(link, pair);
    }
  }

  /**
   * Returns whether both sides have rows, and nothing to tell which of them the other has deleted.
   */
  private static boolean areStrangers(Link link, TablePair pair) {
    TableState local = link.table(Side.LOCAL, pair);
    TableState remote = link.table(Side.REMOTE, pair);
    boolean oneIsNew =
        local.cursor() == 0
            && remote.cursor() == 0
            && local.sliceCursor() == 0
            && local.knowledge().meet(remote.baseline()).size() == 0
            && remote.knowledge().meet(local.baseline()).size() == 0;
    return oneIsNew
        && local.load() != TableState.Load.EMPTY
        && remote.load() != TableState.Load.EMPTY;
  }

  boolean listsInserts(TablePair pair) {
    return of(pair).strangers && oneSided.size() < Verification.MOST_NAMED;
  }

  void add(Side receiver, List<TablePair> pairs, Receipt receipt) {
    for (int i = 0; i < pairs.size(); i++) {
      Receipt.Table table = receipt.tables().get(i);
      Counts counts = of(pairs.get(i));
      if (receiver == Side.REMOTE) {
        counts.uploaded = counts.uploaded.plus(table.rows());
      } else {
        counts.downloaded = counts.downloaded.plus(table.rows());
      }
      counts.conflicts += table.conflicts();
      TablePair pair = pairs.get(i);
      table.insertedKeys().stream()
          .limit(Verification.MOST_NAMED - (long) oneSided.size())
          .forEach(key ->
              oneSided.add(
                  new RowDifference(
                      pair.name(), pair.keyRow(key), RowDifference.Kind.onlyAt(receiver.other()))));
      counts.parked.put(receiver, table.parkedRows());
    }
  }

  SyncResult result(Scope scope, SyncPlan plan, Duration duration) {
    List<TableResult> results = new ArrayList<>();
    for (TablePair pair : plan.pairs()) {
      Counts counts = of(pair);
      long parked = counts.parked.values().stream().mapToLong(rows -> rows).sum();
      results.add(
          new TableResult(
              pair.name(), counts.uploaded, counts.downloaded, counts.conflicts, parked));
    }
    return new SyncResult(scope.name(), results, oneSided, plan.leftOut(), duration);
  }

  private Counts of(TablePair pair) {
    return tables.computeIfAbsent(pair.name(), name -> new Counts());
  }

  private static final class Counts {
    final Map<Side, Long> parked = new EnumMap<>(Side.class);
    RowCounts uploaded = RowCounts.NONE;
    RowCounts downloaded = RowCounts.NONE;
    long conflicts;
    boolean strangers;
  }
}
