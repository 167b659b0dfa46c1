package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Digest;
import dev.tidemark.api.protocol.DigestRequest;
import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.engine.internal.hash.Buckets;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds the buckets of hashes in which the two sides' tables differ. */
final class BucketComparison {
  private BucketComparison() {}

  static List<Outcome> compare(
      Link link, List<TablePair> pairs, boolean baselineOnly, Deadline deadline) {
    if (pairs.isEmpty()) {
      return List.of();
    }
    Map<Side, List<Digest>> digests =
        Background.onBothSides(
            deadline,
            (side, until) -> {
              List<DigestRequest.Table> tables =
                  pairs.stream()
                      .map(pair -> new DigestRequest.Table(pair.selection(side), pair.comparedAs()))
                      .toList();
              return link.end(side)
                  .replica()
                  .digest(new DigestRequest(link.end(side).scope(), tables, baselineOnly), until);
            });
    List<Digest> local = requireNonNull(digests.get(Side.LOCAL));
    List<Digest> remote = requireNonNull(digests.get(Side.REMOTE));
    return IntStream.range(0, pairs.size())
        .mapToObj(i ->
            local.isEmpty() || remote.isEmpty()
                ? new Outcome(RowChoice.InBuckets.all(), 0)
                : outcome(pairs.get(i), local.get(i), remote.get(i)))
        .toList();
  }

  private static Outcome outcome(TablePair pair, Digest one, Digest other) {
    long rows = Math.max(one.rows(), other.rows());
    if (!pair.transforms().isEmpty() || one.rows() == 0 || other.rows() == 0) {
      // All must be read. As many buckets as there may be let that be done a part at a time.
      BitSet all = new BitSet();
      all.set(0, rows == 0 ? 0 : Buckets.countFor(rows));
      return new Outcome(new RowChoice.InBuckets(Buckets.countFor(rows), all), rows);
    }
    return new Outcome(Buckets.differing(one, other), rows);
  }

  /**
   * @param rows how many rows the larger side has
   */
  record Outcome(RowChoice.InBuckets differing, long rows) {}
}
