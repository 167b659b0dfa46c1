package dev.tidemark.samples.keyvalue;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Conflict;
import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Resolution;
import dev.tidemark.api.Row;
import dev.tidemark.api.RowCounts;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.Arbiter;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies a feed. {@link Arbiter} decides about each row, as it does in every other replica. */
final class IncomingPass {
  private final Contents contents;
  private final ConflictResolver resolver;
  private final FeedHeader header;
  private final Dot now;
  private RowCounts counts = RowCounts.NONE;
  private long conflicts;
  private boolean hasNews;

  private IncomingPass(Contents contents, ConflictResolver resolver, FeedHeader header) {
    this.contents = contents;
    this.resolver = resolver;
    this.header = header;
    this.now = new Dot(contents.id, ++contents.tick);
  }

  static Receipt apply(Contents contents, ApplyRequest request, ChangeFeed feed) {
    IncomingPass pass =
        new IncomingPass(contents, request.tables().get(0).resolver(), feed.header());
    for (boolean more = true; more; ) {
      Batch batch = feed.next();
      batch.sections().forEach(section -> section.changes().forEach(pass::take));
      more = !batch.last();
    }
    // Every row has been applied, so the map has now seen all that the source had.
    contents.seen = contents.seen.join(pass.sourceKnowledge());
    contents.readUpTo.put(feed.header().source().replica(), feed.header().source());
    return new Receipt(
        List.of(new Receipt.Table(pass.counts, pass.conflicts, 0, List.of())), pass.hasNews);
  }

  private Knowledge sourceKnowledge() {
    return header.tables().get(0).knowledge();
  }

  private void take(Change change) {
    if (change.fault() != null) {
      throw new StoreException(change.fault(), null, false);
    }
    counts = counts.plus(new RowCounts(1, 0, 0, 0));
    String name = SettingTable.text(change.values().get(0));
    String value = change.deleted() ? null : SettingTable.text(change.values().get(1));
    Contents.Item held = contents.items.get(name);
    if (held == null) {
      store(name, value, change.version());
    } else {
      settle(name, held, new Contents.Item(value, change.version(), now.tick()));
    }
  }

  private void settle(String name, Contents.Item held, Contents.Item incoming) {
    Arbiter.Contender mine = contender(held, contents.knowledge());
    Arbiter.Contender theirs = contender(incoming, sourceKnowledge());
    Arbiter.Verdict verdict =
        Arbiter.decide(mine, theirs, Objects.equals(held.value(), incoming.value()), false);
    Conflict conflict =
        new Conflict(
            SettingTable.NAME.name(),
            SettingTable.key(name),
            Arbiter.kindOf(mine, theirs),
            SettingTable.row(name, held.value()),
            SettingTable.row(name, incoming.value()),
            Instant.ofEpochMilli(held.version().time()),
            Instant.ofEpochMilli(incoming.version().time()));
    switch (verdict) {
      case KEEP -> {}
      case TAKE -> store(name, incoming.value(), incoming.version());
      case JOIN -> store(name, held.value(), Arbiter.joined(held.version(), incoming.version()));
      case HELD_WINS -> pick(name, held, incoming);
      case INCOMING_WINS -> pick(name, incoming, held);
      case HELD_WINS_LOGGED -> resolve(conflict, Resolution.local(), held, incoming);
      case INCOMING_WINS_LOGGED -> resolve(conflict, Resolution.remote(), held, incoming);
      case ASK -> resolve(conflict, resolver.resolve(conflict), held, incoming);
      case TWO_ROWS -> throw new IllegalStateException("The map has no generated keys.");
    }
  }

  private void resolve(
      Conflict conflict, Resolution resolution, Contents.Item held, Contents.Item incoming) {
    String name = SettingTable.text(conflict.key().get("name"));
    if (resolution instanceof Resolution.Merge merge) {
      long time = System.currentTimeMillis();
      Version version = Arbiter.merged(held.version(), incoming.version(), now, time);
      store(name, SettingTable.valueOf(Optional.of(merge.row())), version);
    } else if (resolution.equals(Resolution.local())) {
      pick(name, held, incoming);
    } else {
      pick(name, incoming, held);
    }
    conflicts++;
    Optional<Row> winner = SettingTable.row(name, requireNonNull(contents.items.get(name)).value());
    for (Optional<Row> loser : List.of(conflict.local(), conflict.remote())) {
      if (!loser.equals(winner)) {
        contents.losers.add(
            new LoggedConflict(
                ++contents.lastLoserId,
                conflict.table(),
                conflict.key(),
                conflict.kind(),
                winner,
                loser,
                Instant.now()));
      }
    }
  }

  private void pick(String name, Contents.Item winner, Contents.Item loser) {
    store(name, winner.value(), Arbiter.picked(winner.version(), loser.version(), now));
  }

  private void store(String name, @Nullable String value, Version version) {
    Contents.Item old = contents.items.put(name, new Contents.Item(value, version, now.tick()));
    String before = old == null ? null : old.value();
    if (!Objects.equals(before, value)) {
      long inserted = before == null ? 1 : 0;
      long deleted = value == null ? 1 : 0;
      counts = counts.plus(new RowCounts(0, inserted, 1 - inserted - deleted, deleted));
    }
    hasNews |= !sourceKnowledge().covers(version.vector());
  }

  private static Arbiter.Contender contender(Contents.Item item, Knowledge knowledge) {
    return new Arbiter.Contender(item.version(), item.value() == null, knowledge);
  }
}
