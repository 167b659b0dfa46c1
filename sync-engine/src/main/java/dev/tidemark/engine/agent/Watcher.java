package dev.tidemark.engine.agent;

import dev.tidemark.api.Side;
import dev.tidemark.engine.SyncOutlook;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits for changes on one side. It stays on during a sync, so a long poll is never cut off. */
record Watcher(Side side, Timetable<?> timetable, AgentPlan<?> plan) implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(SyncAgent.class);

  // Shorter than the idle time-outs of most proxies and load balancers.
  private static final Duration LONG_POLL = Duration.ofSeconds(25);
  private static final Duration SHORTEST_POLL = Duration.ofSeconds(1);

  @Override
  public void run() {
    SyncOutlook usedUp = null;
    int failures = 0;
    for (SyncOutlook outlook; (outlook = timetable.awaitOutlook(usedUp)) != null; ) {
      try {
        if (!outlook.sends(side) || wakesAgent(outlook)) {
          usedUp = outlook;
        }
        failures = 0;
      } catch (RuntimeException e) {
        // A sync finds out what is wrong, and stands in if it is only the waiting that fails.
        LOG.debug("Waiting for changes ended with {}", e.getClass().getSimpleName());
        timetable.rest(plan.backOffNanos(++failures));
        timetable.changedSince(outlook);
        usedUp = outlook;
      }
    }
  }

  private boolean wakesAgent(SyncOutlook outlook) {
    long start = System.nanoTime();
    if (outlook.awaitChanges(side, LONG_POLL)) {
      timetable.changedSince(outlook);
      return true;
    }
    timetable.rest(SHORTEST_POLL.toNanos() - (System.nanoTime() - start));
    return false;
  }
}
