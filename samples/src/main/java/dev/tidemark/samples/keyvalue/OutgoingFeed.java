package dev.tidemark.samples.keyvalue;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.RowChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a receiver lacks of the map, as it stood when the feed was opened, in one batch. */
record OutgoingFeed(FeedHeader header, Batch batch) implements ChangeFeed {
  static ChangeFeed of(Contents contents, ReadRequest.Table request) {
    List<Change> deletes = new ArrayList<>();
    List<Change> rows = new ArrayList<>();
    contents.items.forEach((name, item) -> {
      String value = item.value();
      if (!isWanted(request, name, item)) {
        return;
      }
      if (value == null) {
        deletes.add(new Change(item.version(), true, List.of(name)));
      } else {
        // A comparison may ask for the keys alone.
        int columns = request.selection().columns().size();
        rows.add(
            new Change(item.version(), false, List.<Object>of(name, value).subList(0, columns)));
      }
    });
    List<Batch.Section> sections =
        Stream.of(deletes, rows)
            .filter(changes -> !changes.isEmpty())
            .map(changes -> new Batch.Section(0, changes))
            .toList();
    long bytes = 2L * rows.stream().mapToInt(row -> row.values().toString().length()).sum();
    Batch batch = new Batch(sections, bytes, null, true);
    FeedHeader.Table table =
        new FeedHeader.Table(contents.knowledge(), Knowledge.EMPTY, 0, 0, null);
    return new OutgoingFeed(new FeedHeader(contents.mark(), List.of(table), batch.rows()), batch);
  }

  private static boolean isWanted(ReadRequest.Table request, String name, Contents.Item item) {
    if (request.choice() instanceof RowChoice.WithKeys chosen) {
      return chosen.keys().contains(List.<Object>of(name));
    }
    return switch (request.wanted()) {
      case NEWS, REFILL ->
          item.changedTick() > request.cursor()
              && !request.knowledge().covers(item.version().vector());
      case EVERY_ROW, EVERY_ROW_AND_PARKED -> item.value() != null;
    };
  }

  @Override
  public Batch next() {
    return batch;
  }

  @Override
  public void close() {}
}
