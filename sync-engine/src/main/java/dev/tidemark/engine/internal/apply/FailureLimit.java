package dev.tidemark.engine.internal.apply;

import dev.tidemark.api.Side;
import dev.tidemark.api.TooManyFailuresException;
import dev.tidemark.engine.internal.codec.LogText;
import dev.tidemark.engine.internal.store.ParkedEntry;
import dev.tidemark.engine.internal.store.Parking;
import dev.tidemark.engine.internal.store.TableLedger;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops a pass in which so many rows fail that something is wrong with all of them. */
final class FailureLimit {
  private static final Logger LOG = LoggerFactory.getLogger("dev.tidemark.apply");

  private FailureLimit() {}

  static void check(Work work, List<TargetTable> tables, int limit, ParkedEntry.State... failing)
      throws SQLException {
    ToLongFunction<TargetTable> failures =
        table -> Stream.of(failing).mapToLong(work.ledger(table)::parked).sum();
    if (tables.stream().mapToLong(failures).sum() <= limit) {
      return;
    }
    TargetTable worst = Collections.max(tables, Comparator.comparingLong(failures));
    // Another member's row, and any reason, may name a row outside this member's filter.
    boolean discreet = work.request().slice() != 0 && work.side() == Side.REMOTE;
    Parking.Cursor entries = work.parking().entries(worst.tracked);
    Optional<ParkedEntry> example = Optional.empty();
    while (example.isEmpty() && entries.hasNext()) {
      example =
          entries.next(work.connection()).stream()
              .filter(entry -> List.of(failing).contains(entry.state()))
              .filter(entry -> !discreet || entry.source().equals(work.source()))
              .findFirst();
    }
    String one =
        example
            .map(entry ->
                " One is row %s: %s"
                    .formatted(
                        worst.keyRow(entry.key()),
                        discreet ? "the remote side refused it." : entry.reason()))
            .orElse("");
    throw new TooManyFailuresException(
        ("More than %d rows could not be applied, most of them in table %s, so the pass was stopped."
                + "%s Mend the cause, or raise the failure limit to park them all.")
            .formatted(limit, worst.name(), one));
  }

  /** Marks the rows that have failed in this pass as parked. They count against no later one. */
  static void accept(Work work, TargetTable table) throws SQLException {
    TableLedger ledger = work.ledger(table);
    long fresh = ledger.parkedRows() - ledger.parked(ParkedEntry.State.PARKED);
    if (fresh == 0) {
      return;
    }
    LOG.warn("Parked {} rows of table {}", fresh, LogText.of(table.name()));
    for (Parking.Cursor entries = work.parking().entries(table.tracked); entries.hasNext(); ) {
      Parking.Writer writer = work.parking().writer(work.tx(), table.tracked);
      List<ParkedEntry> failed =
          entries.next(work.connection()).stream()
              .filter(entry ->
                  entry.state() == ParkedEntry.State.WAITING
                      || entry.state() == ParkedEntry.State.FAILED)
              .toList();
      failed.forEach(entry -> writer.replace(entry, entry.in(ParkedEntry.State.PARKED)));
      writer.flush();
      Orphans.repeatDeletes(work, table, failed);
    }
  }
}
