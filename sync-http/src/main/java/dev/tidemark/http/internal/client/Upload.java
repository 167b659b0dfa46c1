package dev.tidemark.http.internal.client;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Verification;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.TryAgainException;
import dev.tidemark.engine.internal.staging.Cutter;
import dev.tidemark.engine.internal.staging.Parcel;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Sends a feed, one request for each batch. */
final class Upload {
  private final Session session;
  private final ApplyRequest request;
  private final ChangeFeed feed;
  private final Deadline deadline;
  private boolean progressed;

  Upload(Session session, ApplyRequest request, ChangeFeed feed, Deadline deadline) {
    this.session = session;
    this.request = request;
    this.feed = feed;
    this.deadline = deadline;
  }

  Receipt run() {
    try {
      Batch first = feed.next();
      return request.mode() == ApplyMode.ATOMIC && !first.last()
          ? apply(stage(first), List.of())
          : applyEach(first);
    } catch (TryAgainException e) {
      throw e.withProgress(progressed);
    }
  }

  private Receipt applyEach(Batch first) {
    Batch batch = first;
    Receipt receipt = apply(List.of(), List.of(Wire.pack(batch)));
    while (!batch.last()) {
      progressed |=
          request.purpose() == ApplyRequest.Purpose.CHANGES && batch.resumePoint() != null;
      batch = feed.next();
      receipt = sum(receipt, apply(List.of(), List.of(Wire.pack(batch))));
    }
    return receipt;
  }

  private List<Parcel> stage(Batch first) {
    ReplicaId source = feed.header().source().replica();
    Cutter cutter =
        new Cutter(ask(new Call.ListStaged(source), List.of(), Answer.Pieces.class).ids());
    List<Parcel> parcels = new ArrayList<>();
    for (Batch batch = first; ; batch = feed.next()) {
      Cutter.Cut cut = cutter.cut(batch);
      if (!cut.frames().isEmpty()) {
        ask(
            new Call.Stage(source, List.copyOf(cut.frames().keySet())),
            List.copyOf(cut.frames().values()),
            Answer.Done.class);
        progressed = true;
      }
      parcels.add(cut.parcel());
      if (batch.last()) {
        return parcels;
      }
    }
  }

  private Receipt apply(List<Parcel> staged, List<byte[]> frames) {
    Call.Apply call =
        new Call.Apply(
            request.receiver(),
            request.side(),
            request.tables().stream()
                .map(table ->
                    new Call.Apply.Target(
                        table.selection(),
                        table.sourceColumns(),
                        table.share(),
                        table.baselineTick(),
                        table.listsInserts()))
                .toList(),
            request.mode(),
            request.failureLimit(),
            request.purpose(),
            request.slice(),
            feed.header(),
            staged);
    Response response = session.send(request.scope(), call, frames, deadline);
    Answer.Applied applied = response.only(Answer.Applied.class);
    Answer.Standing standing = applied.standing();
    return new Receipt(
        applied.tables(),
        applied.hasNews(),
        standing == null ? null : session.state(request.scope(), standing, response));
  }

  private <T extends Record> T ask(Call call, List<byte[]> frames, Class<T> answer) {
    return session.send(request.scope(), call, frames, deadline).only(answer);
  }

  private static Receipt sum(Receipt earlier, Receipt later) {
    List<Receipt.Table> tables = new ArrayList<>();
    for (Receipt.Table before : earlier.tables()) {
      Receipt.Table after = later.tables().get(tables.size());
      tables.add(
          new Receipt.Table(
              before.rows().plus(after.rows()),
              before.conflicts() + after.conflicts(),
              after.parkedRows(),
              Stream.concat(before.insertedKeys().stream(), after.insertedKeys().stream())
                  .limit(Verification.MOST_NAMED)
                  .toList()));
    }
    return new Receipt(tables, earlier.hasNews() || later.hasNews(), later.state());
  }
}
