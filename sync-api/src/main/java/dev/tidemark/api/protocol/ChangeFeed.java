package dev.tidemark.api.protocol;

/**
 * The changes of one pass: first deletes, in the reverse order of the request's tables, then the
 * other rows, in their order. One thread at a time may use it.
 */
public interface ChangeFeed extends AutoCloseable {

  /** Returns what the source had when the feed was opened. */
  FeedHeader header();

  /** Returns the next batch. Every feed has at least one, and none follows the last. */
  Batch next();

  /**
   * Returns whether the next batch will come by another call of {@link Replica#apply}. A receiver
   * that commits batch by batch then returns its receipt so far.
   */
  default boolean isPaused() {
    return false;
  }

  /** Lets go of the source's snapshot. */
  @Override
  void close();
}
