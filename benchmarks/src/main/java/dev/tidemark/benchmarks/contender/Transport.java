package dev.tidemark.benchmarks.contender;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import java.io.IOException;
import java.util.List;

/** How the member reaches the hub. A new transport joins {@link #all}. */
interface Transport {
  static List<Transport> all() {
    return List.of(new InProcess(), new OverHttp(Role.HTTP), new OverHttp(Role.METERED));
  }

  /** Returns the name of Tidemark over this transport. */
  String name();

  Role role();

  /** Opens the way, which may provision the hub. */
  Way reach(SyncProvider hub, Scope scope) throws IOException;

  /** An open way to the hub. Closing it leaves the hub open. */
  interface Way extends AutoCloseable {
    SyncProvider remote();

    default Traffic traffic() {
      throw new NotOffered();
    }

    @Override
    default void close() throws IOException {}
  }
}
