package dev.tidemark.api.protocol;

import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A link has broken, or the far side is busy. */
public final class TryAgainException extends SyncException {
  private static final long serialVersionUID = 1;

  private final Duration after;
  private final boolean madeProgress;

  /** Creates the failure, with the least time to wait before the next try. */
  public TryAgainException(String message, @Nullable Throwable cause, Duration after) {
    this(message, cause, after, false);
  }

  private TryAgainException(
      String message, @Nullable Throwable cause, Duration after, boolean madeProgress) {
    super(message, cause);
    this.after = after;
    this.madeProgress = madeProgress;
  }

  /** Returns the least time to wait before the next try. */
  public Duration after() {
    return after;
  }

  /** Returns whether batches crossed that the next try need not send again. */
  public boolean madeProgress() {
    return madeProgress;
  }

  /** Returns this failure, as one that came after such batches if there were any. */
  public TryAgainException withProgress(boolean any) {
    return any
        ? new TryAgainException(String.valueOf(getMessage()), getCause(), after, true)
        : this;
  }

  /** Returns what a host is told once the tries are used up. */
  public SyncException forHost() {
    String message = String.valueOf(getMessage());
    return after.isZero()
        ? new StoreException(message, getCause(), true)
        : new SyncBusyException(message, getCause());
  }

  @Override
  public boolean isTransient() {
    return true;
  }
}
