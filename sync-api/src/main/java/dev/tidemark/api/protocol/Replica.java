package dev.tidemark.api.protocol;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.schema.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A provider's end of the protocol. Every call stands alone, and all that crosses it is plain data
 * except a resolver and a deadline, so it can be carried over a network.
 *
 * <p>A sync asks both sides for their {@link #state}, {@link #prepare prepares} them if need be,
 * and then runs passes: what one side {@link #read reads}, the other {@link #apply applies}.
 */
public interface Replica {

  /**
   * Returns the identity that this replica had when last seen, which {@link #state} confirms or
   * corrects. Empty if there is none yet.
   */
  Optional<ReplicaId> identity();

  /** Returns the scope's tables as they are here, and how far the peer has been read. */
  ReplicaState state(Scope scope, @Nullable ReplicaId peer);

  /**
   * Does {@link #confirmHistory} for the point that the peer remembers, if any, and returns the
   * {@link #state} after that. A network can carry both in one round trip.
   */
  default ReplicaState greet(
      Scope scope, @Nullable ReplicaId peer, @Nullable Mark remembered, Deadline deadline) {
    ReplicaState state = state(scope, peer);
    boolean confirmed =
        remembered == null
            || state.mark() == null
            || remembered.equals(state.mark())
            || confirmHistory(remembered, peer, deadline);
    return confirmed ? state : state(scope, peer);
  }

  /**
   * Returns the terms on which it syncs a scope, as far as the last {@link #greet} has told them.
   * It makes no round trip.
   */
  default Terms terms(Scope asked) {
    return new Terms(asked, Set.of());
  }

  /**
   * Waits until one of the tables has a change past a tick that did not come from the reader, or is
   * no longer provisioned. Returns false if that has not happened within the time, or some of it. A
   * replica that watches for many readers at once may also return true for the reader's own change.
   */
  default boolean awaitChanges(
      Scope scope,
      ReplicaId reader,
      List<TableName> tables,
      long tick,
      Duration wait,
      Deadline deadline) {
    long start = System.nanoTime();
    while (!state(scope, reader).hasChangesAfter(tick, tables)) {
      if (System.nanoTime() - start >= wait.toNanos()) {
        return false;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(40));
      deadline.check();
    }
    return true;
  }

  /** Returns why {@link #prepare} would fail, changing nothing. Empty if it would not. */
  List<String> check(Scope scope, Additions missing);

  /** Creates the missing tables and columns, and provisions the scope. */
  void prepare(Scope scope, Additions missing, Deadline deadline);

  /**
   * Hashes tables, so that only the rows which differ need be sent. A replica that cannot returns
   * an empty list, and all rows are sent.
   */
  default List<Digest> digest(DigestRequest request, Deadline deadline) {
    return List.of();
  }

  /**
   * Returns the keys of the rows that it holds and the parent has had, in the selection's order.
   */
  List<List<Object>> heldKeys(TableSelection table, ReplicaId parent, Deadline deadline);

  /** Opens one committed state of this replica, and streams what the receiver lacks of it. */
  ChangeFeed read(ReadRequest request, Deadline deadline);

  /**
   * Reads a feed that cannot be taken up in the middle, as when it is applied in one transaction.
   * Over a link that may break, it returns once all has arrived. What has is kept on the receiver's
   * shelf meanwhile, and not sent again.
   */
  default ChangeFeed readWhole(ReadRequest request, Shelf spool, Deadline deadline) {
    return read(request, deadline);
  }

  /** Applies a feed, committing rows and progress together. The caller closes the feed. */
  Receipt apply(ApplyRequest request, ChangeFeed feed, Deadline deadline);

  /**
   * Returns whether the point that a peer remembers is in this replica's history. If it is not, the
   * replica was restored or copied, and has now taken a new identity.
   *
   * @param peer that peer, if known: what it had read tells how much of the history they share
   */
  boolean confirmHistory(Mark remembered, @Nullable ReplicaId peer, Deadline deadline);

  /** Returns what {@link #confirmHistory} would, but changes nothing. False if it cannot tell. */
  default boolean remembers(Mark mark) {
    return false;
  }

  /**
   * Notes that a peer has applied these tables' changes up to one of this replica's ticks. Only a
   * replica that wants to tell which of its changes are unsent needs it.
   */
  default void acknowledge(Scope scope, ReplicaId reader, List<TableName> tables, long tick) {}

  /**
   * Returns how many generated keys it wants for a table: 0 if it has enough, or cannot keep to a
   * range.
   */
  default long keysWanted(TableName table) {
    return 0;
  }

  /** Sets keys of a table aside for another replica, if it can. */
  default Optional<KeyRange> reserveKeys(
      Scope scope, TableName table, long count, Deadline deadline) {
    return Optional.empty();
  }

  /** Draws a table's keys from a range from now on. Called only after {@link #keysWanted}. */
  default void useKeys(TableName table, KeyRange range, Deadline deadline) {}

  /** Takes a new identity, keeping all that it holds and has seen. */
  void renewIdentity(Deadline deadline);

  /** Returns where it keeps bytes for a transport, if it can. Usable once it is provisioned. */
  default Optional<Shelf> shelf() {
    return Optional.empty();
  }
}
