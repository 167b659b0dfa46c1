package dev.tidemark.api.protocol;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.schema.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a receiver is to apply a feed. It checks the rows against the scope's filters.
 *
 * @param scope the scope
 * @param receiver the identity that the feed was read for
 * @param side which side of the orchestrator the receiver is
 * @param tables the tables, in the order of the read request
 * @param mode when to commit
 * @param failureLimit how many rows may fail before the pass stops
 * @param purpose what the feed is for
 * @param slice the remote side's {@link ScopeSchema#slice}
 * @param mandate what the feed's versions may claim, or null if the source is believed
 */
public record ApplyRequest(
    Scope scope,
    ReplicaId receiver,
    Side side,
    List<Table> tables,
    ApplyMode mode,
    int failureLimit,
    Purpose purpose,
    long slice,
    @Nullable Mandate mandate) {

  /**
   * One table of the pass.
   *
   * @param selection the table, as the receiver names it
   * @param sourceColumns the same columns as the source has them
   * @param share how much of it the local side holds
   * @param baselineTick the receiver's {@link TableState#baselineTick} when the pass was planned
   * @param listsInserts whether the receipt is to name the rows inserted
   * @param resolver settles its conflicts
   */
  public record Table(
      TableSelection selection,
      List<Column> sourceColumns,
      Share share,
      long baselineTick,
      boolean listsInserts,
      ConflictResolver resolver) {}

  /** What a feed is for. */
  public enum Purpose {
    /** To bring the receiver up to date. */
    CHANGES,
    /**
     * It holds the rows that only an outdated source has: delete again those that were forgotten.
     */
    RECALL,
    /**
     * It holds rows that the source had from here, and whose removal has been dropped: evict them.
     */
    EVICT,
    /** It holds every row: take from it the columns that have not been synced before. */
    BACKFILL,
    /**
     * It holds the source's state of rows that differ: give the receiver's versions that replace
     * it.
     */
    REPAIR
  }
}
