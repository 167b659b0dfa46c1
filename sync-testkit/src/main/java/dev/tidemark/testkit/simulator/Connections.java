package dev.tidemark.testkit.simulator;

import dev.tidemark.api.SyncProvider;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How each replica of a history reaches its remote side: directly, or over a transport. */
final class Connections implements AutoCloseable {
  private final @Nullable Transport transport;
  private final Map<Integer, SyncProvider> open = new HashMap<>();

  private boolean hubHasServed;
  private boolean hubsBackupHasServed;

  Connections(@Nullable Transport transport) {
    this.transport = transport;
  }

  SyncProvider to(Node remote, int local) {
    hubHasServed = true;
    return transport == null
        ? remote.provider
        : open.computeIfAbsent(local, member -> transport.connect(remote.provider, member));
  }

  void noteBackUp(int at) {
    hubsBackupHasServed = at == 0 ? hubHasServed : hubsBackupHasServed;
  }

  /**
   * Returns a restore as a host would make it. Over a transport each member has credentials of its
   * own, under which a copy must not use its original's identity, and no member becomes the hub.
   * Nor can a member prove anything to a hub that has gone back to before it first served.
   */
  Optional<Line.Restore> adapt(Line.Restore step) {
    if (transport == null || (step.from() == 0 && (step.at() != 0 || hubsBackupHasServed))) {
      return Optional.of(step);
    }
    hubHasServed &= step.at() != 0;
    return Optional.of(new Line.Restore(step.at(), step.from(), true))
        .filter(it -> it.at() != 0 || it.from() == 0);
  }

  @Override
  public void close() {
    open.values().forEach(SyncProvider::close);
    open.clear();
  }
}
