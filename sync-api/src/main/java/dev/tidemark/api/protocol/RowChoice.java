package dev.tidemark.api.protocol;

import java.util.BitSet;
import java.util.List;

/** Narrows a read to some rows of a table. */
public sealed interface RowChoice {
  /**
   * The rows in some buckets of a {@link Digest}.
   *
   * @param buckets how many buckets there are, a power of two
   * @param chosen those that are meant; never to be changed
   */
  record InBuckets(int buckets, BitSet chosen) implements RowChoice {
    /** Returns the choice of every row. */
    public static InBuckets all() {
      return new InBuckets(1, BitSet.valueOf(new long[] {1}));
    }
  }

  /**
   * The rows with some keys. One that is not there, or not within the filter, is sent as deleted.
   *
   * @param keys the keys, each in the order of the selection
   */
  record WithKeys(List<List<Object>> keys) implements RowChoice {}
}
