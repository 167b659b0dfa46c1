package dev.tidemark.engine;

import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.FeedHeader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads a feed on a thread of its own, so that the source works while the receiver writes. */
final class ReadAheadFeed implements ChangeFeed {
  private final ChangeFeed source;
  private final ProgressMeter meter;
  private final Deadline deadline;
  private @Nullable CompletableFuture<Batch> ahead;

  ReadAheadFeed(ChangeFeed source, ProgressMeter meter, Deadline deadline) {
    this.source = source;
    this.meter = meter;
    this.deadline = deadline;
  }

  @Override
  public FeedHeader header() {
    return source.header();
  }

  @Override
  public Batch next() {
    meter.report();
    deadline.check();
    // The first batch is read in place: most passes have no other, and need no thread.
    Batch batch = ahead == null ? source.next() : Background.await(ahead, deadline);
    ahead = batch.last() ? null : Background.start(source::next);
    meter.count(batch);
    return batch;
  }

  @Override
  public void close() {
    if (ahead == null) {
      source.close();
      return;
    }
    // The reader is never interrupted, since that closes an embedded database's file. A reader that
    // is stuck closes the source when it comes back.
    ahead
        .<Boolean>handle((batch, failure) -> {
          source.close();
          return true;
        })
        .completeOnTimeout(false, 1, TimeUnit.SECONDS)
        .join();
  }
}
