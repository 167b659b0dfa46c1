package dev.tidemark.api;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A tick for each of some replicas. Immutable.
 *
 * <p>Said of a replica, tick {@code t} for {@code r} means "I hold, or have superseded, all that
 * {@code r} held at its tick {@code t}". Said of one row, it is that row's version vector.
 */
public final class Knowledge {
  /** Has seen nothing. */
  public static final Knowledge EMPTY = new Knowledge(new long[0]);

  // Pairs of replica and tick, sorted by replica: every changed row carries one of these.
  private final long[] entries;

  private Knowledge(long[] entries) {
    this.entries = entries;
  }

  /** Returns the knowledge of one replica up to a tick. */
  public static Knowledge of(ReplicaId replica, long tick) {
    return tick <= 0 ? EMPTY : new Knowledge(new long[] {replica.value(), tick});
  }

  /** Returns the number of replicas. */
  public int size() {
    return entries.length / 2;
  }

  /** Returns the replica at a position. Replicas are in the order of their values. */
  public ReplicaId replicaAt(int position) {
    return new ReplicaId(entries[2 * position]);
  }

  /** Returns the tick of the replica at a position. */
  public long tickAt(int position) {
    return entries[2 * position + 1];
  }

  /** Returns the tick up to which a replica is known, or 0. */
  public long tickOf(ReplicaId replica) {
    return tickOf(replica.value());
  }

  private long tickOf(long replica) {
    int low = 0;
    int high = size() - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      if (entries[2 * middle] == replica) {
        return tickAt(middle);
      } else if (entries[2 * middle] < replica) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return 0;
  }

  /** Returns whether this has seen all that the other has. */
  public boolean covers(Knowledge other) {
    for (int i = 0; i < other.entries.length; i += 2) {
      if (tickOf(other.entries[i]) < other.entries[i + 1]) {
        return false;
      }
    }
    return true;
  }

  /** Returns this knowledge, with a replica known at least up to a tick. */
  public Knowledge with(ReplicaId replica, long tick) {
    return join(of(replica, tick));
  }

  /** Returns this knowledge, with a replica known no further than a tick. */
  public Knowledge upTo(ReplicaId replica, long tick) {
    return atMost(each -> each == replica.value() ? tick : Long.MAX_VALUE);
  }

  /** Returns what either has seen. */
  public Knowledge join(Knowledge other) {
    if (covers(other)) {
      return this;
    }
    if (other.covers(this)) {
      return other;
    }
    long[] theirs = other.entries;
    long[] joined = new long[entries.length + theirs.length];
    int length = 0;
    for (int i = 0, j = 0; i < entries.length || j < theirs.length; length += 2) {
      boolean takeMine = j == theirs.length || (i < entries.length && entries[i] <= theirs[j]);
      boolean takeTheirs = i == entries.length || (j < theirs.length && theirs[j] <= entries[i]);
      joined[length] = takeMine ? entries[i] : theirs[j];
      joined[length + 1] = Math.max(takeMine ? entries[i + 1] : 0, takeTheirs ? theirs[j + 1] : 0);
      i += takeMine ? 2 : 0;
      j += takeTheirs ? 2 : 0;
    }
    return new Knowledge(Arrays.copyOf(joined, length));
  }

  /** Returns what both have seen. */
  public Knowledge meet(Knowledge other) {
    return atMost(other::tickOf);
  }

  private Knowledge atMost(LongUnaryOperator limitOfReplica) {
    long[] kept = new long[entries.length];
    int length = 0;
    for (int i = 0; i < entries.length; i += 2) {
      long tick = Math.min(entries[i + 1], limitOfReplica.applyAsLong(entries[i]));
      if (tick > 0) {
        kept[length++] = entries[i];
        kept[length++] = tick;
      }
    }
    return new Knowledge(Arrays.copyOf(kept, length));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Knowledge that && Arrays.equals(entries, that.entries);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(entries);
  }

  @Override
  public String toString() {
    return IntStream.range(0, size())
        .mapToObj(i -> replicaAt(i) + ": " + tickAt(i))
        .collect(joining(", ", "{", "}"));
  }
}
