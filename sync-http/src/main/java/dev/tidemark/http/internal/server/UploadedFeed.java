package dev.tidemark.http.internal.server;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.protocol.Unchanged;
import dev.tidemark.api.protocol.ValueNeededException;
import dev.tidemark.engine.internal.staging.Parcel;
import dev.tidemark.engine.internal.wire.DamagedDataException;
import dev.tidemark.http.internal.message.Call;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The batches of an upload, from the request or the stage. None of them waits for the network. */
final class UploadedFeed implements ChangeFeed {
  private static final int LONGEST_RESUME_POINT = 1 << 16;

  private final Visit visit;
  private final Call.Apply call;
  private final FeedHeader header;
  private final Iterator<Parcel> parcels;
  private final @Nullable Stage stage;
  private final Memory.Account memory;
  private @Nullable Batch inRequest;
  private boolean ended;

  UploadedFeed(Visit visit, Call.Apply call, FeedHeader header) {
    this.visit = visit;
    this.call = call;
    this.header = header;
    this.parcels = call.staged().iterator();
    this.memory = visit.hub().memory().open();
    List<Long> pieces =
        call.staged().stream()
            .flatMap(each -> each.pieces().stream())
            .map(Parcel.Piece::id)
            .toList();
    Refusal.unlessSound(new HashSet<>(pieces).size() == pieces.size(), "it names a piece twice");
    this.stage = parcels.hasNext() ? new Stage(visit, header.source().replica()) : null;
    this.inRequest = stage == null ? visit.body().next(Batch.class) : null;
  }

  @Override
  public FeedHeader header() {
    return header;
  }

  @Override
  public Batch next() {
    Batch batch = inRequest;
    inRequest = null;
    if (batch == null) {
      Refusal.unlessSound(parcels.hasNext(), "its feed has no last batch");
      memory.close(); // The batch before is done with.
      try {
        batch = requireNonNull(stage).spool().open(parcels.next(), memory);
      } catch (DamagedDataException e) {
        ended = true; // So that it is sent afresh.
        throw e;
      }
    }
    ended = batch.last();
    check(batch);
    return batch;
  }

  private void check(Batch batch) {
    String point = batch.resumePoint();
    Refusal.unlessSound(
        point == null || point.length() <= LONGEST_RESUME_POINT, "its resume point is too long");
    for (Batch.Section section : batch.sections()) {
      Refusal.unlessSound(
          section.table() >= 0 && section.table() < call.tables().size(),
          "it has rows of no table");
      TableSelection selection = call.tables().get(section.table()).selection();
      View.Table table = visit.view().table(selection.table());
      int keySize = table.schema().primaryKey().size();
      // Whether a hash is accepted would confirm a guess at a value that the caller may not read.
      boolean takesHashes =
          table.share() != Share.FEWER_ROWS && visit.may(SyncDirection.DOWNLOAD, table);
      for (Change change : section.changes()) {
        List<@Nullable Object> values = change.values();
        Refusal.unlessSound(
            values.size() == (change.deleted() ? keySize : selection.columns().size())
                && change.version().vector().size() > 0,
            "a row does not fit its table");
        for (int i = 0; i < (takesHashes || visit.isTrusted() ? keySize : values.size()); i++) {
          if (values.get(i) instanceof Unchanged) {
            throw new ValueNeededException("The endpoint takes only whole rows of that table.");
          }
        }
      }
    }
  }

  @Override
  public boolean isPaused() {
    return !ended && !parcels.hasNext();
  }

  @Override
  public void close() {
    memory.close();
    if (ended && stage != null) {
      stage.clear();
    }
  }
}
