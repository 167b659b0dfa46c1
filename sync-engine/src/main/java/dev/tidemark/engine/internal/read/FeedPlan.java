package dev.tidemark.engine.internal.read;

import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.engine.internal.store.Peer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The runs of a feed, in order, given where an earlier one broke off. */
final class FeedPlan {
  /** The step of a run that catches up behind the resume point, and must not move it back. */
  static final int CATCH_UP = -1;

  private final ResumePoint resume;
  private final Peer peer;
  private final Deque<Step> steps = new ArrayDeque<>();

  private FeedPlan(ResumePoint resume, Peer peer) {
    this.resume = resume;
    this.peer = peer;
  }

  /** Plans a feed, given the news of those of its tables that are filtered. */
  static Deque<Step> of(
      List<SourceTable> tables, Map<SourceTable, SliceNews> slices, ResumePoint resume, Peer peer) {
    FeedPlan plan = new FeedPlan(resume, peer);
    for (int i = 0; i < tables.size(); i++) {
      SourceTable table = tables.get(tables.size() - 1 - i);
      SliceNews slice = slices.get(table);
      if (slice != null) {
        plan.steps.add(new Step(CATCH_UP, new SliceRun(table, slice, true)));
      } else if (!table.wantsEveryRow()) {
        plan.addVersions(i, table, true);
      }
    }
    for (SourceTable table : tables) {
      SliceNews slice = slices.get(table);
      RowChoice choice = table.wantsEveryRow() ? table.request.choice() : null;
      if (choice instanceof RowChoice.WithKeys chosen) {
        plan.steps.add(new Step(CATCH_UP, new ChosenRun(table, chosen, slice)));
      } else if (slice != null) {
        slice.rows.removeIf(row -> choice != null && !table.isChosen(table.selected(row.key())));
        plan.steps.add(new Step(CATCH_UP, new SliceRun(table, slice, false)));
      } else {
        plan.addLiveRows(tables.size() + table.position, table);
      }
      if (slice == null
          && table.request.wanted() == ReadRequest.Wanted.EVERY_ROW_AND_PARKED
          && table.ledger().parkedRows() > 0) {
        plan.steps.add(new Step(CATCH_UP, new ParkedRun(table)));
      }
    }
    return plan.steps;
  }

  private void addLiveRows(int step, SourceTable table) {
    if (!table.sendsBaselineRows()) {
      addVersions(step, table, false);
    } else if (step > resume.step()
        || table.ledger().baselineTick > resume.tick()
        || (step == resume.step() && !resume.byKey())) {
      steps.add(new Step(step, new TableRun(table, List.of(), Long.MAX_VALUE)));
    } else {
      catchUp(table, false);
      if (step == resume.step()) {
        steps.add(new Step(step, new TableRun(table, resume.position(), resume.tick())));
      }
    }
  }

  private void addVersions(int step, SourceTable table, boolean deleted) {
    if (step < resume.step()) {
      catchUp(table, deleted);
    } else if (table.ledger().changedTick > table.request.cursor()) {
      List<@Nullable Object> position =
          step == resume.step() && !resume.byKey() ? resume.position() : List.of();
      steps.add(
          new Step(step, new VersionRun(table, deleted, table.request.cursor(), position, peer)));
    }
  }

  private void catchUp(SourceTable table, boolean deleted) {
    long after = Math.max(table.request.cursor(), resume.tick());
    steps.add(new Step(CATCH_UP, new VersionRun(table, deleted, after, List.of(), peer)));
  }

  record Step(int number, Run run) {}
}
