package dev.tidemark.api.protocol;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a receiver asks of a source. The source applies the scope's filters.
 *
 * @param scope the scope
 * @param receiver who asks
 * @param tables the tables, parents before children
 * @param resumePoint the resume point of the last batch that a broken pass committed
 * @param batchBytes the size at which to end a batch
 * @param wholeRows whether no value may be sent as {@link Unchanged}
 * @param allOrNothing whether the receiver acts on nothing of the feed unless it gets the last
 *     batch. The source's tick then need not be durable before that
 */
public record ReadRequest(
    Scope scope,
    ReplicaId receiver,
    List<Table> tables,
    @Nullable String resumePoint,
    long batchBytes,
    boolean wholeRows,
    boolean allOrNothing) {

  /**
   * What the receiver has of one table.
   *
   * @param selection the table, as the source names it
   * @param wanted which rows to send
   * @param cursor the source's tick up to which it has been read
   * @param knowledge what the receiver has seen
   * @param choice which of all rows to send, or which baseline rows among the news; null for all
   * @param heldKeys in a filtered table whose cursor does not tell which rows the receiver holds,
   *     their keys, in the order of the selection
   */
  public record Table(
      TableSelection selection,
      Wanted wanted,
      long cursor,
      Knowledge knowledge,
      @Nullable RowChoice choice,
      @Nullable List<List<Object>> heldKeys) {}

  /** Which rows of a table to send. */
  public enum Wanted {
    /** Those that the receiver has not seen. */
    NEWS,
    /** The same, and those that it sent itself, since it may have evicted them. */
    REFILL,
    /** All live rows, whatever it has seen. */
    EVERY_ROW,
    /** The same, and its parked rows, which it may yet come to hold. */
    EVERY_ROW_AND_PARKED
  }
}
