package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.RowDifference;
import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.engine.internal.hash.RowHasher;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Finds the rows that two sides do not hold alike, reading only the buckets whose hashes differ.
 */
final class Comparison {
  // Both sides' keys and hashes are held while some buckets are compared.
  private static final long ROWS_AT_A_TIME = Runtime.getRuntime().maxMemory() / 4096;
  private static final int DIFFERENCES_AT_A_TIME = 50_000;

  private final Link link;
  private final Settings settings;
  private final Deadline deadline;

  Comparison(Link link, Settings settings, Deadline deadline) {
    this.link = link;
    this.settings = settings;
    this.deadline = deadline;
  }

  /**
   * Gives the listener the differences, some at a time, and returns how many rows were compared.
   */
  long run(List<TablePair> pairs, BiConsumer<TablePair, List<Difference>> listener) {
    List<BucketComparison.Outcome> outcomes =
        BucketComparison.compare(link, pairs, false, deadline);
    for (int i = 0; i < pairs.size(); i++) {
      for (RowChoice.InBuckets part : parts(outcomes.get(i))) {
        List<Difference> found = differences(pairs.get(i), part);
        for (int from = 0; from < found.size(); from += DIFFERENCES_AT_A_TIME) {
          listener.accept(
              pairs.get(i),
              found.subList(from, Math.min(found.size(), from + DIFFERENCES_AT_A_TIME)));
        }
      }
    }
    return outcomes.stream().mapToLong(BucketComparison.Outcome::rows).sum();
  }

  private static List<RowChoice.InBuckets> parts(BucketComparison.Outcome outcome) {
    int buckets = outcome.differing().buckets();
    long perPart = Math.max(1, ROWS_AT_A_TIME * buckets / Math.max(1, outcome.rows()));
    List<RowChoice.InBuckets> parts = new ArrayList<>();
    int[] differing = outcome.differing().chosen().stream().toArray();
    for (int i = 0; i < differing.length; i++) {
      if (i % perPart == 0) {
        parts.add(new RowChoice.InBuckets(buckets, new BitSet()));
      }
      parts.getLast().chosen().set(differing[i]);
    }
    return parts;
  }

  private List<Difference> differences(TablePair pair, RowChoice.InBuckets part) {
    Map<Side, Map<RowKey, Long>> sides =
        Background.onBothSides(deadline, (side, until) -> hashes(side, pair, part, until));
    Map<RowKey, Long> remote = requireNonNull(sides.get(Side.REMOTE));
    List<Difference> found = new ArrayList<>();
    requireNonNull(sides.get(Side.LOCAL))
        .forEach((key, hash) -> {
          Long theirs = remote.remove(key);
          if (!hash.equals(theirs)) {
            found.add(
                new Difference(
                    key,
                    theirs == null
                        ? RowDifference.Kind.ONLY_LOCAL
                        : RowDifference.Kind.OTHER_VALUES));
          }
        });
    remote.keySet().forEach(key -> found.add(new Difference(key, RowDifference.Kind.ONLY_REMOTE)));
    return found;
  }

  private Map<RowKey, Long> hashes(
      Side side, TablePair pair, RowChoice.InBuckets part, Deadline until) {
    Link.End end = link.end(side);
    ReadRequest.Table table =
        new ReadRequest.Table(
            pair.selection(side), ReadRequest.Wanted.EVERY_ROW, 0, Knowledge.EMPTY, part, null);
    ReadRequest request =
        new ReadRequest(
            end.scope(),
            link.end(side.other()).mark().replica(),
            List.of(table),
            null,
            settings.batchBytes,
            true,
            false);
    RowHasher hasher = new RowHasher(pair.comparedAs());
    int keySize = pair.local().primaryKey().size();
    Map<RowKey, Long> hashes = new LinkedHashMap<>();
    try (ChangeFeed feed = end.replica().read(request, until)) {
      Feeds.forEach(
          side == pair.comparedAt() ? feed : MappedFeed.of(feed, List.of(pair), pair.comparedAt()),
          until,
          (change, position) ->
              hashes.put(hasher.key(change.values(), keySize), hasher.hash(change.values())));
    }
    return hashes;
  }

  /**
   * @param identity the key in the types in which it is compared, which both sides take
   */
  record Difference(RowKey identity, RowDifference.Kind kind) {
    List<Object> key() {
      return List.of(identity.values());
    }
  }
}
