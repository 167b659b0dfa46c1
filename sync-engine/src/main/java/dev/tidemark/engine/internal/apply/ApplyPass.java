package dev.tidemark.engine.internal.apply;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.admin.KeyStock;
import dev.tidemark.engine.internal.plan.TableOrder;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import dev.tidemark.engine.internal.store.ParkedEntry;
import dev.tidemark.engine.internal.store.Peer;
import dev.tidemark.engine.internal.store.Peers;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.Transaction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies one feed: its transactions, and the progress that commits with the rows. */
public final class ApplyPass {
  private static final Logger LOG = LoggerFactory.getLogger("dev.tidemark.apply");

  private final Database database;
  private final KnownSchema schema;
  private final ApplyRequest request;
  private final FeedHeader header;
  private final Deadline deadline;
  private final List<TargetTable> tables = new ArrayList<>();
  private final Map<TableName, TargetTable> byName = new HashMap<>();
  private final List<List<TargetTable>> groups;
  private @Nullable Long ownRevision;
  private int openGroup = -1;
  private boolean hasNews;

  private ApplyPass(Database database, ApplyRequest request, FeedHeader header, Deadline deadline) {
    this.database = database;
    this.schema = database.schema();
    this.request = request;
    this.header = header;
    this.deadline = deadline;
    for (ApplyRequest.Table wanted : request.tables()) {
      TargetTable table =
          new TargetTable(
              schema.table(wanted.selection().table()), wanted, schema.view(request.scope()));
      table.sourceKnowledge = header.tables().get(tables.size()).knowledge();
      tables.add(table);
      byName.put(table.name(), table);
    }
    this.groups = TableOrder.groups(tables, TargetTable::schema);
    for (int i = 0; i < groups.size(); i++) {
      for (TargetTable table : groups.get(i)) {
        table.group = i;
      }
    }
  }

  public static Receipt run(
      Database database, ApplyRequest request, ChangeFeed feed, Deadline deadline) {
    ApplyPass pass = new ApplyPass(database, request, feed.header(), deadline);
    while (true) {
      // Fetched before the lock is taken, so that a slow source keeps nobody waiting.
      Batch first = feed.next();
      Optional<Receipt> receipt =
          database.locked("apply changes", deadline, tx -> pass.transaction(tx, first, feed));
      if (receipt.isPresent()) {
        return receipt.get();
      }
    }
  }

  /**
   * Applies a batch or, in atomic mode, all that are left. Returns the receipt after the last, or
   * at a pause.
   */
  private Optional<Receipt> transaction(Transaction tx, Batch first, ChangeFeed feed)
      throws SQLException {
    if (!tx.ledger().id.equals(request.receiver())) {
      throw new SyncBusyException(
          "The replica took a new identity during the sync. Try again.", null);
    }
    Work work = new Work(tx, schema, request, header.source().replica(), byName, deadline);
    Peer source =
        database.ledgers().peers().read(tx.connection(), Peers.Role.SOURCE, work.source());
    begin(work, source);
    Batch batch = first;
    apply(work, batch, source);
    while (request.mode() == ApplyMode.ATOMIC && !batch.last()) {
      batch = feed.next();
      apply(work, batch, source);
    }
    if (batch.last() && request.purpose() == ApplyRequest.Purpose.BACKFILL) {
      tables.forEach(table -> Backfill.finished(work, table, source));
    } else if (batch.last() && isChanges()) {
      finish(work, source);
    } else if (batch.resumePoint() != null && isChanges()) {
      source.resumePoints.put(request.scope().name(), batch.resumePoint());
    }
    end(work, source);
    if (batch.last()) {
      tx.makeDurable(); // The source will count its changes as delivered.
    }
    return batch.last() || feed.isPaused()
        ? Optional.of(
            new Receipt(tables.stream().map(table -> table.receipt(tx.ledger())).toList(), hasNews))
        : Optional.empty();
  }

  private void begin(Work work, Peer source) throws SQLException {
    if (ownRevision != null) {
      if (ownRevision != work.tx().ledger().revision()) {
        tables.forEach(
            table -> table.filling = false); // Another sync has been here between batches.
      }
      return;
    }
    for (int i = 0; i < tables.size(); i++) {
      FeedHeader.Baseline offer = header.tables().get(i).baseline();
      TargetTable table = tables.get(i);
      // A child's rows say nothing of those that it lacks, so its parent keeps its own baseline.
      if (offer != null
          && (work.side() == Side.LOCAL
              || (table.request.share() == Share.WHOLE
                  && !schema.view(request.scope()).schema().shares().containsKey(table.name())))) {
        Adoption.adopt(work, table, offer);
      }
      if (isChanges()) {
        Progress.started(work, table, source);
      }
    }
  }

  private void apply(Work work, Batch batch, Peer source) throws SQLException {
    for (Batch.Section section : batch.sections()) {
      deadline.check();
      TargetTable table = tables.get(section.table());
      if (section.changes().isEmpty() || isOvertaken(work, table, source)) {
        continue; // A later pass from this source has overtaken this one.
      }
      List<RowPlan> plans = new ArrayList<>(section.changes().size());
      for (Change change : section.changes()) {
        plans.add(Fitting.plan(table, Incoming.of(change, table, work.source())));
      }
      if (!isChanges()) {
        compare(work, table, plans.stream().filter(Fitting::keyFits).toList());
        continue;
      }
      if (!section.changes().getFirst().deleted() && openGroup != table.group) {
        Settler.afterGroup(work, openGroup < 0 ? List.of() : groups.get(openGroup));
        openGroup = table.group;
      }
      if (table.received == 0) {
        table.filling =
            work.ledger(table).changedTick == 0 && table.rows.isEmpty(work.connection());
      }
      table.received += plans.size();
      Applier.apply(work, plans, Applier.Stage.FIRST_TRY);
      if (work.ledger(table).lacksSentRows()) {
        FailureLimit.check(work, tables, request.failureLimit(), ParkedEntry.State.FAILED);
      }
    }
    LOG.debug("Applied a batch of {} rows", batch.rows());
  }

  private boolean isChanges() {
    return request.purpose() == ApplyRequest.Purpose.CHANGES;
  }

  private boolean isOvertaken(Work work, TargetTable table, Peer source) {
    TableLedger ledger = work.ledger(table);
    return isChanges()
        && Math.max(source.cursor(ledger), source.slice(ledger, request.scope().name()).tick())
            > header.source().tick();
  }

  private void compare(Work work, TargetTable table, List<RowPlan> plans) throws SQLException {
    switch (request.purpose()) {
      case BACKFILL -> Backfill.apply(work, table, plans);
      case REPAIR -> Repairs.apply(work, table, plans);
      case EVICT -> new Evictions(work, table).repeat(plans);
      default -> {
        new Decider(work, table).recall(plans);
        Applier.record(work, plans);
      }
    }
  }

  private void finish(Work work, Peer source) throws SQLException {
    Settler.afterPass(work, tables);
    FailureLimit.check(
        work, tables, request.failureLimit(), ParkedEntry.State.FAILED, ParkedEntry.State.WAITING);
    for (int i = 0; i < tables.size(); i++) {
      FailureLimit.accept(work, tables.get(i));
      Progress.finished(
          work, tables.get(i), source, header.tables().get(i), header.source().tick());
    }
    source.resumePoints.remove(request.scope().name());
    source.lastSyncedAt = work.tx().now();
  }

  private void end(Work work, Peer source) throws SQLException {
    Transaction tx = work.tx();
    for (TargetTable table : tables) {
      if (table.needsReseed) {
        KeyStock.reseed(tx, table.tracked, table.schema().columns());
        table.needsReseed = false;
      }
      Progress.wrote(work, table, source);
      // Triggers and cascades make ordinary local changes, which the source lacks.
      hasNews |=
          table.tracked.hasHostTriggers() && table.inserted + table.updated + table.deleted > 0;
    }
    hasNews |= tx.hasAuthored();
    if (tx.hasTicked() && !tx.hasAuthored()) {
      source.addEcho(tx.dot().tick());
    }
    if (source.mark == null || source.mark.tick() < header.source().tick()) {
      source.mark = header.source();
    }
    database.ledgers().peers().write(tx.connection(), Peers.Role.SOURCE, work.source(), source);
    ownRevision = tx.nextRevision();
  }
}
