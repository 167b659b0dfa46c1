package dev.tidemark.engine;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Says what a receiver has of some tables, so that a source can send what it lacks. */
record ReadRequests(
    Link link,
    Side to,
    List<TablePair> pairs,
    ApplyRequest.Purpose purpose,
    long batchBytes,
    boolean allOrNothing,
    Deadline deadline) {
  /**
   * @param choices the rows to keep to, by the name of their table
   * @param withKeys whether to list the rows held of each slice, even if the cursor should tell
   */
  ReadRequest of(Map<String, RowChoice> choices, boolean wholeRows, boolean withKeys) {
    boolean reslice =
        purpose == ApplyRequest.Purpose.CHANGES
            && pairs.stream()
                .anyMatch(pair -> withKeys ? link.isSlice(to, pair) : cursorDoesNotTellSlice(pair));
    if (reslice) {
      repeatAcknowledgements();
    }
    List<ReadRequest.Table> tables = new ArrayList<>();
    for (TablePair pair : pairs) {
      TableState held = link.table(to, pair);
      boolean slice = link.isSlice(to, pair);
      ReadRequest.Wanted wanted =
          switch (purpose) {
            case CHANGES ->
                link.refills(to, pair) ? ReadRequest.Wanted.REFILL : ReadRequest.Wanted.NEWS;
            case RECALL -> ReadRequest.Wanted.EVERY_ROW_AND_PARKED;
            case EVICT, BACKFILL, REPAIR -> ReadRequest.Wanted.EVERY_ROW;
          };
      tables.add(
          new ReadRequest.Table(
              pair.selection(to.other()),
              wanted,
              slice && reslice ? held.sliceCursor() : link.cursor(to, pair),
              slice || wanted == ReadRequest.Wanted.REFILL ? Knowledge.EMPTY : knowledge(pair),
              choices.get(pair.name()),
              slice && reslice
                  ? receiver()
                      .replica()
                      .heldKeys(pair.selection(to), source().mark().replica(), deadline)
                  : null));
    }
    String resumePoint =
        purpose == ApplyRequest.Purpose.CHANGES ? receiver().state().resumePoint() : null;
    return new ReadRequest(
        source().scope(),
        receiver().mark().replica(),
        tables,
        resumePoint,
        batchBytes,
        wholeRows,
        allOrNothing);
  }

  /**
   * A child lists only the rows that its parent has had, and may not have heard of the last. A
   * parent that has read nothing counts as having read tick 1, the provisioning, so that the
   * child's cleanup keeps deletes for it.
   */
  private void repeatAcknowledgements() {
    pairs.stream()
        .collect(
            groupingBy(
                pair -> Math.max(1, link.table(to.other(), pair).cursor()),
                mapping(pair -> pair.table(to).name(), toList())))
        .forEach((tick, tables) ->
            receiver()
                .replica()
                .acknowledge(receiver().scope(), source().mark().replica(), tables, tick));
  }

  private Knowledge knowledge(TablePair pair) {
    TableState held = link.table(to, pair);
    TableState source = link.table(to.other(), pair);
    // A parent that is a child itself has no Knowledge to show that these rows came from it.
    boolean cameFromIt =
        pair.share() == Share.FEWER_ROWS
            || (to == Side.REMOTE
                && held.droppedTick() > 0
                && source.load() == TableState.Load.SYNCED);
    return cameFromIt && held.baseline().covers(source.baseline())
        ? held.knowledge().join(source.baseline())
        : held.knowledge();
  }

  private boolean cursorDoesNotTellSlice(TablePair pair) {
    if (!link.isSlice(to, pair)) {
      return false;
    }
    long cursor = link.cursor(to, pair);
    return cursor == 0
        || source().state().tables().values().stream()
            .anyMatch(table -> Math.max(table.forgottenTick(), table.baselineTick()) > cursor);
  }

  private Link.End source() {
    return link.end(to.other());
  }

  private Link.End receiver() {
    return link.end(to);
  }
}
