package dev.tidemark.engine;

import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncProgress;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the host's listener about each batch, once the receiver is done with it. */
final class ProgressMeter {
  private final SyncDirection direction;
  private final List<TablePair> pairs;
  private final long estimatedRows;
  private final Consumer<SyncProgress> listener;
  private long rows;
  private long bytes;
  private @Nullable SyncProgress unreported;

  ProgressMeter(
      SyncDirection direction,
      List<TablePair> pairs,
      FeedHeader header,
      Consumer<SyncProgress> listener) {
    this.direction = direction;
    this.pairs = pairs;
    this.estimatedRows = header.estimatedRows();
    this.listener = listener;
  }

  void count(Batch batch) {
    if (batch.sections().isEmpty()) {
      return;
    }
    rows += batch.rows();
    bytes += batch.bytes();
    TablePair pair = pairs.get(batch.sections().getLast().table());
    long estimate = batch.last() ? rows : Math.max(rows, estimatedRows);
    unreported = new SyncProgress(direction, pair.name(), rows, estimate, bytes);
  }

  void report() {
    if (unreported != null) {
      listener.accept(unreported);
      unreported = null;
    }
  }

  long bytes() {
    return bytes;
  }

  long rows() {
    return rows;
  }
}
