package dev.tidemark.http.internal.message;

import dev.tidemark.api.protocol.Digest;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.KeyRange;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.TableState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Call} returns. */
public sealed interface Answer {
  /**
   * A {@link ReplicaState}, without what the caller has.
   *
   * @param offer null if the caller has the one with this hash
   * @param tables in the order of the offer's schema; none if the scope is not provisioned
   */
  record Standing(
      long offerHash,
      @Nullable Offer offer,
      long slice,
      @Nullable Mark mark,
      List<TableState> tables,
      @Nullable Mark peerMark,
      @Nullable String resumePoint)
      implements Answer {}

  /** Starts a feed, and says whether it comes in pieces. */
  record Opening(FeedHeader header, boolean inPieces) implements Answer {}

  /** A receipt, with the state after the last batch of changes. */
  record Applied(List<Receipt.Table> tables, boolean hasNews, @Nullable Standing standing)
      implements Answer {}

  record Digests(List<Digest> digests) implements Answer {}

  record Pieces(List<Long> ids) implements Answer {}

  record Range(@Nullable KeyRange keys) implements Answer {}

  record Problems(List<String> problems) implements Answer {}

  record Keys(List<List<Object>> keys) implements Answer {}

  record Count(long value) implements Answer {}

  record Flag(boolean value) implements Answer {}

  record Done() implements Answer {}
}
