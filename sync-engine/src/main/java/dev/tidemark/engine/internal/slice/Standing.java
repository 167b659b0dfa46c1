package dev.tidemark.engine.internal.slice;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.store.RowVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** When one row has been in a slice, since the tick that a member has read up to. */
public final class Standing {
  final RowKey key;
  final List<State> states = new ArrayList<>();
  @Nullable RowVersion version;
  boolean exists;

  /** The last tick at which it, or a row that it depends on, may have moved. */
  long lastMove;

  Standing(RowKey key) {
    this.key = key;
  }

  public RowKey key() {
    return key;
  }

  public @Nullable RowVersion version() {
    return version;
  }

  public boolean exists() {
    return exists;
  }

  public long lastMove() {
    return lastMove;
  }

  /**
   * Returns whether it was deleted, and not evicted, after a tick. Later conflicts do not count.
   */
  public boolean wasDeletedAfter(long tick) {
    return version != null
        && version.deleted()
        && version.version().kind() != Version.Kind.EVICTED
        && version.departures().stream().anyMatch(departure -> departure.tick() > tick);
  }

  public boolean isIn() {
    return states.stream().anyMatch(state -> state.spans.reachesNow());
  }

  boolean mayHaveBeenIn() {
    return !spans().isEmpty();
  }

  public boolean wasCertainlyIn() {
    return proof() != Proof.NONE;
  }

  Proof proof() {
    // Nearly every row has not moved, and a slice may have many.
    return states.size() == 1 && states.getFirst().stay.candidates() == 1
        ? states.getFirst().proof
        : proof(state -> true);
  }

  /** Returns what is certain of its having been selected in one of some states. */
  Proof proof(Predicate<State> counts) {
    Map<Stay, List<Proof>> stays =
        states.stream()
            .filter(counts)
            .collect(groupingBy(state -> state.stay, mapping(state -> state.proof, toList())));
    return stays.entrySet().stream()
        .filter(stay -> stay.getValue().size() == stay.getKey().candidates())
        .map(stay -> stay.getValue().stream().reduce(Proof.THROUGHOUT, Proof::weaker))
        .reduce(Proof.NONE, Proof::or);
  }

  Spans spans() {
    return states.stream().map(state -> state.spans).reduce(Spans.NEVER, Spans::or);
  }

  /** What the filtered columns held for a while, and for how much of it the row was selected. */
  static final class State {
    final @Nullable Object[] values;
    final Stay stay;
    Spans spans;
    Proof proof;

    State(@Nullable Object[] values, Stay stay, long since) {
      this.values = values;
      this.stay = stay;
      this.spans = Spans.of(stay.from(), stay.until());
      this.proof =
          stay.from() > since
              ? Proof.ONCE
              : stay.until() == Spans.NOW ? Proof.THROUGHOUT : Proof.AT_FIRST;
    }

    /** Keeps the part for which a row that it depends on was selected too. */
    void narrow(Spans other, Proof otherProof) {
      spans = spans.and(other);
      proof = proof.and(otherProof);
    }
  }

  /**
   * The ticks between two moves of a row.
   *
   * @param candidates how many sets of values it may have had then; it had one of them
   */
  record Stay(long from, long until, int candidates) {}
}
