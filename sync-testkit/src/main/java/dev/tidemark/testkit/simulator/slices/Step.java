package dev.tidemark.testkit.simulator.slices;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.SyncDirection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One thing that happens at one replica. Any step can be left out of a history. */
sealed interface Step {
  /** A host's write. Where the row or parent of that number is not there, it takes the next. */
  record Write(int node, Operation operation, Table table, int row, int rep, int parent)
      implements Step {}

  /**
   * A member's sync with its parent, with perhaps a host's write just before the parent is read.
   */
  record Sync(
      int node,
      SyncDirection direction,
      ApplyMode mode,
      Fault fault,
      int batches,
      @Nullable Write during)
      implements Step {}

  /** A member's new parameter. */
  record Reassign(int node, Set<Integer> reps) implements Step {}

  record CleanUp(int node) implements Step {}

  record BackUp(int node) implements Step {}

  /** Takes a replica back to the history's backup, if that has been made. */
  record Restore(int node) implements Step {}

  enum Operation {
    INSERT,
    EDIT_A,
    EDIT_B,
    MOVE,
    DELETE
  }

  enum Fault {
    NONE,
    CUT_BETWEEN_BATCHES,
    LOST_RECEIPT,
    LOST_ACKNOWLEDGEMENT
  }
}
