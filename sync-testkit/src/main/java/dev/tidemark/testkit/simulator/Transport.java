package dev.tidemark.testkit.simulator;

import dev.tidemark.api.SyncProvider;

/** The way by which simulated members reach their hub. */
@FunctionalInterface
public interface Transport {
  /** Returns the hub as one member sees it. Closing that must leave the hub's provider open. */
  SyncProvider connect(SyncProvider hub, int member);
}
