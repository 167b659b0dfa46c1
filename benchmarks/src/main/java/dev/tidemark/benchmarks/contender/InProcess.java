package dev.tidemark.benchmarks.contender;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;

/** Both providers in one JVM. */
final class InProcess implements Transport {
  @Override
  public String name() {
    return "tidemark";
  }

  @Override
  public Role role() {
    return Role.IN_PROCESS;
  }

  @Override
  public Way reach(SyncProvider hub, Scope scope) {
    return () -> hub;
  }
}
