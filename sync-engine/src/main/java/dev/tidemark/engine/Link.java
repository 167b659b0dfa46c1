package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.plan.SyncPlan;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.Set;
import java.util.stream.Stream;

/** Both sides of a sync as they stood a moment ago. */
record Link(SyncPlan plan, End local, End remote, Set<TableName> withheld) {

  /** Returns whether both sides let the table be read, which comparing it takes. */
  boolean canCompare(TablePair pair) {
    return !withheld.contains(pair.remote().name());
  }

  boolean isReady() {
    return local.state().mark() != null && remote.state().mark() != null && plan.isComplete();
  }

  End end(Side side) {
    return side == Side.LOCAL ? local : remote;
  }

  TableState table(Side side, TablePair pair) {
    return requireNonNull(end(side).state().tables().get(pair.table(side).name()));
  }

  /** Returns whether a receiver gets only the rows that a filter selects. */
  boolean isSlice(Side receiver, TablePair pair) {
    return receiver == Side.LOCAL && pair.share() == Share.FEWER_ROWS;
  }

  /** Returns whether a receiver that has held a slice is now to get every row. */
  boolean refills(Side receiver, TablePair pair) {
    return receiver == Side.LOCAL
        && !isSlice(receiver, pair)
        && table(receiver, pair).needsRefill();
  }

  /** Returns the source's tick up to which a receiver has read what it now asks for. */
  long cursor(Side receiver, TablePair pair) {
    TableState held = table(receiver, pair);
    if (isSlice(receiver, pair)) {
      return held.slice() == slice() ? held.sliceCursor() : 0;
    }
    return refills(receiver, pair) ? 0 : held.cursor();
  }

  /** Returns whether the source has forgotten deletes that a receiver has not had. */
  boolean isOutdated(Side receiver, TablePair pair) {
    TableState held = table(receiver, pair);
    TableState source = table(receiver.other(), pair);
    // A filtered child is told what to evict instead, and never deletes above what it merely lacks.
    return pair.share() != Share.FEWER_ROWS
        && held.load() != TableState.Load.EMPTY
        && held.cursor() < source.forgottenTick()
        && !held.knowledge().join(held.forgotten()).covers(source.forgotten());
  }

  /** Returns whether a member has missed removals that its parent cannot tell by Knowledge. */
  boolean missesDroppedRows(Side receiver, TablePair pair) {
    TableState held = table(receiver, pair);
    TableState source = table(receiver.other(), pair);
    return receiver == Side.LOCAL
        && pair.share() != Share.FEWER_ROWS
        && held.load() != TableState.Load.EMPTY
        && (held.cursor() > 0 || source.cursor() > 0)
        && held.cursor() < Math.min(source.droppedTick(), source.changedTick());
  }

  /**
   * Returns whether a table needs more than its waiting changes: a load, a recovery or a backfill.
   */
  boolean needsMoreThanChanges(TablePair pair) {
    return Stream.of(Side.values())
        .filter(pair::travelsTo)
        .anyMatch(side ->
            table(side, pair).load() != TableState.Load.SYNCED
                || isOutdated(side, pair)
                || missesDroppedRows(side, pair)
                || Backfills.isDue(this, side, pair));
  }

  long slice() {
    return remote.state().schema().slice();
  }

  /** One side, with the scope as that side is given it. */
  record End(Replica replica, Scope scope, ReplicaState state) {
    Mark mark() {
      return requireNonNull(state.mark());
    }
  }
}
