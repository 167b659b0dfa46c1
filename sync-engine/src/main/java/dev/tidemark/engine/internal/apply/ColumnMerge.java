package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Resolution;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.Arbiter;
import dev.tidemark.engine.internal.store.ColumnEdits;
import dev.tidemark.engine.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settles two concurrent states of a row column by column. A side's value stands if the other side
 * has not seen the write that made it, and only where neither has seen the other's is there a
 * conflict.
 */
final class ColumnMerge {
  private static final Comparator<Dot> BY_DOT =
      Comparator.comparingLong(Dot::tick).thenComparingLong(dot -> dot.replica().value());

  private final Work work;
  private final RowPlan plan;
  private final Doubts doubts;
  private final Arbiter.Contender held;
  private final Arbiter.Contender incoming;
  private final @Nullable Object[] mine;
  private final @Nullable Object[] theirs;
  private final Map<String, Dot> edits = new HashMap<>();
  private final List<int[]> clashes = new ArrayList<>();
  private boolean settledBefore = true;

  ColumnMerge(
      Work work, RowPlan plan, Arbiter.Contender held, Arbiter.Contender incoming, Doubts doubts) {
    this.doubts = doubts;
    this.work = work;
    this.plan = plan;
    this.held = held;
    this.incoming = incoming;
    this.mine = requireNonNull(plan.before).clone();
    this.theirs = requireNonNull(plan.after).clone();
  }

  void run() {
    plan.table.mergeGroups.forEach(this::compare);
    @Nullable Object[] merged = clashes.isEmpty() ? mine : settleClashes();
    if (merged != null) {
      long time = Math.max(held.version().time(), incoming.version().time());
      Version version = Arbiter.merged(held.version(), incoming.version(), work.tx().dot(), time);
      plan.become(merged, version.withEdits(ColumnEdits.with(held.version(), edits)));
    }
  }

  private void compare(int[] group) {
    boolean mineIsNew = hasUnseenEdit(held, incoming, group);
    boolean theirsIsNew = hasUnseenEdit(incoming, held, group);
    if (IntStream.of(group).allMatch(column -> Values.same(mine[column], theirs[column]))) {
      choose(group, theirsIsNew && !mineIsNew ? incoming : held);
    } else if (mineIsNew != theirsIsNew) {
      choose(group, mineIsNew ? held : incoming);
    } else {
      clashes.add(group);
      // Two resolvers have disagreed, or both have merged: asking again might never end.
      settledBefore &=
          !mineIsNew || (isResolversOwn(held, group) && isResolversOwn(incoming, group));
    }
  }

  private boolean hasUnseenEdit(Arbiter.Contender of, Arbiter.Contender by, int[] group) {
    return lastEdits(of, group)
        .anyMatch(dot ->
            doubts.about(dot)
                || (!dot.isKnownTo(by.version().vector()) && !dot.isKnownTo(by.knowledge())));
  }

  private boolean isResolversOwn(Arbiter.Contender side, int[] group) {
    return side.version().kind() == Version.Kind.MERGE
        && lastEdits(side, group).anyMatch(side.version().origin()::equals);
  }

  private Stream<Dot> lastEdits(Arbiter.Contender side, int[] group) {
    return IntStream.of(group)
        .mapToObj(column -> ColumnEdits.lastEdit(side.version(), plan.table.columns.get(column)));
  }

  /** Gives both views of the row one side's values in a group. */
  private void choose(int[] group, Arbiter.Contender side) {
    for (int column : group) {
      mine[column] = side.equals(held) ? mine[column] : theirs[column];
      theirs[column] = mine[column];
      String name = plan.table.columns.get(column);
      Dot edit = ColumnEdits.lastEdit(side.version(), name);
      if (!edit.equals(ColumnEdits.lastEdit(held.version(), name))) {
        edits.put(name, edit);
      }
    }
  }

  /** Returns the row, or null if the resolver has failed. */
  private @Nullable Object @Nullable [] settleClashes() {
    Resolving resolving = new Resolving(work);
    List<@Nullable Object[]> views = List.of(mine.clone(), theirs.clone());
    Resolution resolution =
        settledBefore
            ? byOrder()
            : resolving.ask(
                plan,
                ConflictKind.UPDATE_UPDATE,
                views.get(0),
                views.get(1),
                held.version().time());
    @Nullable Object[] merged = null;
    if (resolution instanceof Resolution.Pick pick) {
      clashes.forEach(group -> choose(group, pick.winner() == work.side() ? held : incoming));
      merged = mine;
    } else if (resolution instanceof Resolution.Merge merge) {
      merged = resolving.fitted(plan, merge.row());
      for (int column = 0; merged != null && column < merged.length; column++) {
        if (!Values.same(mine[column], theirs[column])
            || !Values.same(merged[column], mine[column])) {
          edits.put(plan.table.columns.get(column), work.tx().dot());
        }
      }
    }
    if (merged != null) {
      plan.losers =
          resolving.losers(plan, ConflictKind.UPDATE_UPDATE, merged, views.get(0), views.get(1));
    }
    return merged;
  }

  private Resolution byOrder() {
    Dot myLast = lastEdits(held, clashes.get(0)).max(BY_DOT).orElseThrow();
    Dot theirLast = lastEdits(incoming, clashes.get(0)).max(BY_DOT).orElseThrow();
    int order = BY_DOT.compare(myLast, theirLast);
    boolean heldWins =
        order == 0
            ? BY_DOT.compare(held.version().origin(), incoming.version().origin()) > 0
            : order > 0;
    return new Resolution.Pick(heldWins ? work.side() : work.side().other());
  }
}
