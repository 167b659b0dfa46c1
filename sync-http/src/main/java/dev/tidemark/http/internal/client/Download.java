package dev.tidemark.http.internal.client;

import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.TryAgainException;
import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.staging.Parcel;
import dev.tidemark.engine.internal.staging.Spool;
import dev.tidemark.engine.internal.wire.DamagedDataException;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Receives a feed. */
final class Download {
  private Download() {}

  /** Returns a feed that reads each batch from the link when it is asked for. */
  static ChangeFeed streamed(Session session, ReadRequest request, Deadline deadline) {
    Response response = session.send(request.scope(), call(request, null), List.of(), deadline);
    return new Streamed(response, session.opening(request.scope(), response).header(), request);
  }

  /** Returns a feed that has arrived whole, or is one batch. */
  static ChangeFeed whole(Session session, ReadRequest request, Spool spool, Deadline deadline) {
    List<Long> saved = spool.saved();
    Deadline saving =
        () -> {
          deadline.check();
          spool.saveIfDue();
        };
    Response response = session.send(request.scope(), call(request, saved), List.of(), saving);
    Answer.Opening opening = session.opening(request.scope(), response);
    Set<Long> held = new HashSet<>(saved);
    Deque<Parcel> parcels = new ArrayDeque<>();
    if (!opening.inPieces()) {
      spool.clear();
      return new Streamed(response, opening.header(), request);
    }
    int arrived = 0;
    try (response) {
      do {
        parcels.add(response.next(Parcel.class));
        for (Parcel.Piece piece : parcels.getLast().pieces()) {
          if (held.add(piece.id())) {
            spool.add(piece.id(), response.nextFrame());
            arrived++;
          }
        }
      } while (!parcels.getLast().last());
      response.end();
    } catch (SyncException e) {
      spool.save();
      throw e instanceof TryAgainException broken ? broken.withProgress(arrived > 0) : e;
    }
    return new Spooled(spool, opening.header(), parcels);
  }

  private static Call call(ReadRequest request, @Nullable List<Long> spooled) {
    return new Call.Read(
        request.receiver(),
        request.tables(),
        request.resumePoint(),
        request.batchBytes(),
        request.wholeRows(),
        spooled);
  }

  private static final class Streamed implements ChangeFeed {
    private final Response response;
    private final FeedHeader header;

    private final boolean resumes;
    private boolean progressed;

    Streamed(Response response, FeedHeader header, ReadRequest request) {
      this.response = response;
      this.header = header;

      this.resumes =
          request.tables().stream()
              .map(ReadRequest.Table::wanted)
              .allMatch(Set.of(ReadRequest.Wanted.NEWS, ReadRequest.Wanted.REFILL)::contains);
    }

    @Override
    public FeedHeader header() {
      return header;
    }

    @Override
    public Batch next() {
      try {
        Batch batch = response.next(Batch.class);
        progressed |= resumes && batch.resumePoint() != null;
        if (batch.last()) {
          response.end();
        }
        return batch;
      } catch (TryAgainException e) {
        throw e.withProgress(progressed);
      }
    }

    @Override
    public void close() {
      response.close();
    }
  }

  private static final class Spooled implements ChangeFeed {
    private final Spool spool;
    private final FeedHeader header;
    private final Deque<Parcel> parcels;

    Spooled(Spool spool, FeedHeader header, Deque<Parcel> parcels) {
      this.spool = spool;
      this.header = header;
      this.parcels = parcels;
    }

    @Override
    public FeedHeader header() {
      return header;
    }

    @Override
    public Batch next() {
      try {
        return spool.open(parcels.remove(), Allowance.ofHeap());
      } catch (DamagedDataException e) {
        parcels.clear();
        throw new StoreException("A spooled batch is damaged, and is fetched again.", e, true);
      }
    }

    @Override
    public void close() {
      if (parcels.isEmpty()) {
        spool.clear();
      }
    }
  }
}
