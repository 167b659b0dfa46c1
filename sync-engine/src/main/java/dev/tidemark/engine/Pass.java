package dev.tidemark.engine;

import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One direction of a sync: whether there is anything to do, and the transfers that it takes. */
final class Pass {
  private final Link link;
  private final Side to;
  private final Side from;
  private final List<TablePair> pairs;
  private final Settings settings;
  private final Deadline deadline;

  Pass(Link link, Side to, Settings settings, Deadline deadline) {
    this.link = link;
    this.to = to;
    this.from = to.other();
    this.pairs = link.plan().towards(to);
    this.settings = settings;
    this.deadline = deadline;
  }

  boolean isIdle() {
    for (TablePair pair : pairs) {
      TableState receiver = link.table(to, pair);
      if (receiver.parkedRows() > 0 || receiver.load() != TableState.Load.SYNCED) {
        return false;
      }
    }
    return !hasNews() && (pairs.isEmpty() || link.end(to).state().resumePoint() == null);
  }

  /**
   * Returns whether the local side must learn, even with nothing to download, that an upload has
   * left out columns which it counts as synced.
   */
  boolean mustNoteColumns() {
    return to == Side.LOCAL
        && pairs.stream()
            .anyMatch(pair ->
                pair.share() == Share.FEWER_COLUMNS
                    && link.table(to, pair).unsyncedColumns().isEmpty());
  }

  /** Returns the source's tables whose changes can make news for the receiver. */
  List<TableName> watchedTables() {
    return Stream.concat(
            pairs.stream(), link.plan().pairs().stream().filter(pair -> link.isSlice(to, pair)))
        .map(pair -> pair.table(from).name())
        .distinct()
        .toList();
  }

  boolean hasNews() {
    for (TablePair pair : pairs) {
      long cursor = link.cursor(to, pair);
      if (hasNews(pair, cursor) || (link.isSlice(to, pair) && sliceMayHaveMoved(cursor))) {
        return true;
      }
    }
    return false;
  }

  private boolean hasNews(TablePair pair, long cursor) {
    TableState source = link.table(from, pair);
    return source.hasUnsealedChanges() || source.changedTick() > cursor;
  }

  // Rows follow tables that only upload, too.
  private boolean sliceMayHaveMoved(long cursor) {
    return cursor == 0
        || link.plan().pairs().stream()
            .anyMatch(pair ->
                pair.direction() == SyncDirection.UPLOAD
                    && link.isSlice(to, pair)
                    && hasNews(pair, cursor));
  }

  /**
   * An acknowledgement is sent once and may be lost, and the source would never learn otherwise.
   * Returns whether there was one to repeat.
   */
  boolean repeatLostAcknowledgement() {
    Map<Long, List<TableName>> unheard = new HashMap<>();
    for (TablePair pair : pairs) {
      TableState source = link.table(from, pair);
      if (source.acknowledged() < source.changedTick()) {
        unheard
            .computeIfAbsent(link.cursor(to, pair), tick -> new ArrayList<>())
            .add(pair.table(from).name());
      }
    }
    Link.End source = link.end(from);
    unheard.forEach((tick, tables) ->
        source.replica().acknowledge(source.scope(), link.end(to).mark().replica(), tables, tick));
    return !unheard.isEmpty();
  }

  Receipt run(Function<TablePair, ConflictResolver> resolvers, Predicate<TablePair> listsInserts) {
    new Recovery(link, to, settings, deadline).run(pairs);
    return new Transfer(link, to, pairs, ApplyRequest.Purpose.CHANGES, settings, deadline)
        .listingInserts(listsInserts)
        .run(resolvers);
  }
}
