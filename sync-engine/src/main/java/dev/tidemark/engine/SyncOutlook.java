package dev.tidemark.engine;

import dev.tidemark.api.Side;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.protocol.Deadline;
import java.time.Duration;

/** What a sync would have had to do at one moment. Immutable. */
public final class SyncOutlook {
  private final Link link;
  private final Settings settings;
  private final boolean provisioned;

  SyncOutlook(Link link, Settings settings, boolean provisioned) {
    this.link = link;
    this.settings = settings;
    this.provisioned = provisioned;
  }

  /** Returns whether tables had to be created or provisioned first, on either side. */
  public boolean hasProvisioned() {
    return provisioned;
  }

  /** Returns whether a sync would have done nothing, not even tried a parked row again. */
  public boolean isIdle() {
    return passFrom(Side.LOCAL).isIdle()
        && passFrom(Side.REMOTE).isIdle()
        && link.plan().pairs().stream().noneMatch(link::needsMoreThanChanges);
  }

  /** Returns whether any table's changes travel from this side to the other. */
  public boolean sends(Side side) {
    return !link.plan().towards(side.other()).isEmpty();
  }

  /** Returns whether a side had changes that the other had not read. */
  public boolean hasChanges(Side side) {
    return passFrom(side).hasNews();
  }

  /**
   * Waits until a side has changes that the other had not read, and returns whether it has. It may
   * return false before the time is up.
   *
   * @throws SyncCancelledException if the orchestrator is cancelled or the thread interrupted
   */
  public boolean awaitChanges(Side side, Duration wait) {
    if (hasChanges(side)) {
      return true;
    }
    Settings untimed = new Settings(settings);
    untimed.timeout = null;
    RunClock clock = new RunClock(untimed);
    Link.End source = link.end(side);
    try {
      return source
          .replica()
          .awaitChanges(
              source.scope(),
              link.end(side.other()).mark().replica(),
              passFrom(side).watchedTables(),
              source.mark().tick(),
              wait,
              clock);
    } finally {
      clock.stop();
    }
  }

  private Pass passFrom(Side side) {
    return new Pass(link, side.other(), settings, Deadline.NONE);
  }
}
