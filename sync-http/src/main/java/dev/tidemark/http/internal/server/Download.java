package dev.tidemark.http.internal.server;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.staging.Cutter;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams a feed of the hub's to a caller. */
final class Download {
  private static final long LARGEST_BATCH = 8 << 20;

  private final Visit visit;
  private final Call.Read call;

  Download(Visit visit, Call.Read call) {
    this.visit = visit;
    this.call = call;
  }

  /** Leaves the last batch unsent, so that the place is free while the caller takes it. */
  void send(Admission.Place place) {
    ChangeFeed feed = visit.replica().read(request(), visit.reply());
    try {
      Batch batch = feed.next();
      List<Long> spooled = call.spooled();
      Cutter cutter = spooled == null || batch.last() ? null : new Cutter(spooled);
      visit.answer(new Answer.Opening(header(feed.header(), batch), cutter != null));
      add(batch, cutter);
      while (!batch.last()) {
        place.send(feed, visit.reply()::flush);
        batch = feed.next();
        add(batch, cutter);
      }
    } finally {
      if (!place.wasEvicted()) {
        feed.close();
      }
    }
  }

  private ReadRequest request() {
    visit.requireOwn(call.receiver());
    Calls.requireDistinct(call.tables().stream().map(ReadRequest.Table::selection).toList());
    call.tables()
        .forEach(table -> visit.require(SyncDirection.DOWNLOAD, visit.table(table.selection())));
    return new ReadRequest(
        visit.scope(),
        call.receiver(),
        call.tables(),
        call.resumePoint(),
        Math.clamp(call.batchBytes(), 1, LARGEST_BATCH),
        call.wholeRows(),
        call.spooled() != null);
  }

  private FeedHeader header(FeedHeader whole, Batch first) {
    List<FeedHeader.Table> tables = new ArrayList<>();
    boolean empty = first.last() && first.rows() == 0;
    for (FeedHeader.Table table : whole.tables()) {
      TableName name = call.tables().get(tables.size()).selection().table();
      tables.add(
          empty && visit.view().table(name).share() == Share.FEWER_ROWS
              ? new FeedHeader.Table(
                  Greetings.forChild(
                      table.knowledge(),
                      whole.source().replica(),
                      call.receiver(),
                      Knowledge.EMPTY),
                  Knowledge.EMPTY,
                  table.forgottenTick(),
                  table.droppedTick(),
                  table.baseline())
              : table);
    }
    return new FeedHeader(visit.giveOut(whole.source()), tables, whole.estimatedRows());
  }

  private void add(Batch batch, @Nullable Cutter cutter) {
    if (cutter == null) {
      visit.reply().add(Wire.pack(batch));
    } else {
      Cutter.Cut cut = cutter.cut(batch);
      visit.reply().add(Wire.pack(cut.parcel()));
      cut.frames().values().forEach(visit.reply()::add);
    }
  }
}
