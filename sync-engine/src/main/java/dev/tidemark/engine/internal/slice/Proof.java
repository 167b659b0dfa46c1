package dev.tidemark.engine.internal.slice;

/**
 * What is certain of a row's having been in a slice, weakest first. Ticks do not tell the order of
 * two rows' moves, since tables are sealed apart and a seal takes many writes as one. Only the tick
 * that a member has read up to stands for one state of all tables.
 */
enum Proof {
  NONE,
  /** It was in at some moment since that tick. */
  ONCE,
  /** It was in at that tick. */
  AT_FIRST,
  /** It has been in ever since. */
  THROUGHOUT;

  /** Returns the proof that both held at one moment. */
  Proof and(Proof other) {
    Proof weaker = weaker(other);
    return weaker == ONCE && or(other) != THROUGHOUT ? NONE : weaker;
  }

  Proof or(Proof other) {
    return compareTo(other) >= 0 ? this : other;
  }

  Proof weaker(Proof other) {
    return compareTo(other) <= 0 ? this : other;
  }
}
