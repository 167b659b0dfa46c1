package dev.tidemark.api.protocol;

import dev.tidemark.api.Knowledge;
import java.util.Set;

/**
 * Where one table of a replica stands.
 *
 * @param hasUnsealedChanges whether it has committed changes that have no tick yet
 * @param changedTick the last tick at which any of its rows changed here
 * @param cursor the peer's tick up to which it has been read
 * @param acknowledged its own tick up to which it knows the peer to have read it
 * @param knowledge what it has seen
 * @param forgotten the deletes that it can no longer send
 * @param baseline the version vector of its rows that have no version of their own
 * @param baselineTick the last tick at which it gained such rows, or 0 if it never had any
 * @param baselineShared whether another replica may hold rows of that baseline
 * @param load how far it has been filled from other replicas
 * @param parkedRows how many incoming rows are parked
 * @param forgottenTick the last tick of which it has forgotten a delete or a move
 * @param droppedTick the last tick of a purged removal that {@code forgotten} does not show, as at
 *     a child, which has no Knowledge of the replicas above it
 * @param unsyncedColumns columns that earlier passes left out, so that its versions do not speak
 *     for them
 * @param ungatheredColumns those of them that it has not fetched from one of its members either;
 *     or, if the peer only uploads, those that it has not had from the peer
 * @param columnsFromPeer whether it has last fetched its columns from the peer
 * @param needsRefill whether it has held only a slice, and so may lack rows that it has seen
 * @param slice the peer's {@link ScopeSchema#slice} that it last read to the end in this scope, or
 *     0
 * @param sliceCursor the peer's tick up to which that slice has been read
 */
public record TableState(
    boolean hasUnsealedChanges,
    long changedTick,
    long cursor,
    long acknowledged,
    Knowledge knowledge,
    Knowledge forgotten,
    Knowledge baseline,
    long baselineTick,
    boolean baselineShared,
    Load load,
    long parkedRows,
    long forgottenTick,
    long droppedTick,
    Set<String> unsyncedColumns,
    Set<String> ungatheredColumns,
    boolean columnsFromPeer,
    boolean needsRefill,
    long slice,
    long sliceCursor) {

  /**
   * Returns the state of a simple store's table, in which every row has a version of its own and
   * nothing is parked, purged or filtered.
   */
  public static TableState ofVersionedRows(
      long changedTick, long cursor, Knowledge knowledge, Load load) {
    Knowledge none = Knowledge.EMPTY;
    return new TableState(
        false,
        changedTick,
        cursor,
        changedTick,
        knowledge,
        none,
        none,
        0,
        false,
        load,
        0,
        0,
        0,
        Set.of(),
        Set.of(),
        false,
        false,
        0,
        0);
  }

  /** Returns whether a receiver in the given state still needs this table's baseline rows. */
  public boolean hasBaselineFor(TableState receiver) {
    return baselineTick > receiver.cursor && !receiver.knowledge.covers(baseline);
  }

  /** Returns this state with other vectors of what it has seen and forgotten. */
  public TableState withVectors(Knowledge knowledge, Knowledge forgotten) {
    return new TableState(
        hasUnsealedChanges,
        changedTick,
        cursor,
        acknowledged,
        knowledge,
        forgotten,
        baseline,
        baselineTick,
        baselineShared,
        load,
        parkedRows,
        forgottenTick,
        droppedTick,
        unsyncedColumns,
        ungatheredColumns,
        columnsFromPeer,
        needsRefill,
        slice,
        sliceCursor);
  }

  /** How far a table has been filled from other replicas. */
  public enum Load {
    /** It has no rows, and no pass into it has finished. */
    EMPTY,
    /** It has rows, but no pass into it has finished. */
    FILLED,
    /** A pass into it has finished. */
    SYNCED
  }
}
