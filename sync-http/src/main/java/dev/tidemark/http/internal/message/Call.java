package dev.tidemark.http.internal.message;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.DigestRequest;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.KeyRange;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.staging.Parcel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls of a {@link Replica}, without what the endpoint decides. Each names its answer. */
public sealed interface Call {
  /** {@link Answer.Standing}. */
  record Greet(@Nullable ReplicaId peer, @Nullable Mark remembered) implements Call {}

  /** {@link Answer.Flag}. */
  record Confirm(Mark remembered, @Nullable ReplicaId peer) implements Call {}

  /** {@link Answer.Flag}. */
  record Await(List<TableName> tables, long tick, long millis) implements Call {}

  /** {@link Answer.Digests}. */
  record Hash(List<DigestRequest.Table> tables, boolean baselineOnly) implements Call {}

  /**
   * {@link Answer.Opening}, and then each batch, or each parcel followed by its new pieces.
   *
   * @param spooled the pieces that the caller has, or null if it applies batches as they come
   */
  record Read(
      ReplicaId receiver,
      List<ReadRequest.Table> tables,
      @Nullable String resumePoint,
      long batchBytes,
      boolean wholeRows,
      @Nullable List<Long> spooled)
      implements Call {}

  /** {@link Answer.Pieces}: all that are staged. */
  record ListStaged(ReplicaId source) implements Call {}

  /** A frame follows for each piece. {@link Answer.Done}. */
  record Stage(ReplicaId source, List<Long> pieces) implements Call {}

  /**
   * {@link Answer.Applied}.
   *
   * @param staged the feed, or nothing if the frame of one batch follows
   */
  record Apply(
      ReplicaId receiver,
      Side side,
      List<Target> tables,
      ApplyMode mode,
      int failureLimit,
      ApplyRequest.Purpose purpose,
      long slice,
      FeedHeader header,
      List<Parcel> staged)
      implements Call {

    /** An {@link ApplyRequest.Table} without its resolver. */
    public record Target(
        TableSelection selection,
        List<Column> sourceColumns,
        Share share,
        long baselineTick,
        boolean listsInserts) {}
  }

  /** {@link Answer.Range}. */
  record Reserve(TableName table, long count) implements Call {}

  /** {@link Answer.Flag} for whether the file is there, its frames, and an empty one. */
  record Fetch(String file) implements Call {}

  /** Only carries acknowledgements. {@link Answer.Done}. */
  record Note() implements Call {}

  /** The calls that only a member takes, from its hub. */
  sealed interface OnMember extends Call {}

  /** {@link Answer.Problems}. */
  record Check(Additions missing) implements OnMember {}

  /** {@link Answer.Done}. */
  record Prepare(Additions missing) implements OnMember {}

  /** {@link Answer.Keys}. */
  record ListKeys(TableSelection table, ReplicaId parent) implements OnMember {}

  /** {@link Answer.Count}. */
  record WantKeys(TableName table) implements OnMember {}

  /** {@link Answer.Done}. */
  record UseKeys(TableName table, KeyRange range) implements OnMember {}

  /** {@link Answer.Done}. */
  record Renew() implements OnMember {}
}
