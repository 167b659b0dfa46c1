package dev.tidemark.api.protocol;

import dev.tidemark.api.Knowledge;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state that a feed was read from.
 *
 * @param source the source and its tick
 * @param tables one entry for each table of the request
 * @param estimatedRows roughly how many rows will follow
 */
public record FeedHeader(Mark source, List<Table> tables, long estimatedRows) {

  /**
   * The source's state of one table.
   *
   * @param knowledge what the receiver will have seen once it has applied the whole feed
   * @param forgotten the deletes that the source can no longer send
   * @param forgottenTick the last tick of which it has forgotten one
   * @param droppedTick its {@link TableState#droppedTick}
   * @param baseline the source's baseline, if the receiver has not seen it
   */
  public record Table(
      Knowledge knowledge,
      Knowledge forgotten,
      long forgottenTick,
      long droppedTick,
      @Nullable Baseline baseline) {}

  /**
   * Offers the source's baseline for adoption. The feed holds its rows in the differing buckets.
   *
   * @param vector the baseline's vector
   * @param tick its {@link TableState#baselineTick}
   * @param differing the buckets in which the two sides' baseline rows may not be alike
   */
  public record Baseline(Knowledge vector, long tick, RowChoice.InBuckets differing) {}
}
