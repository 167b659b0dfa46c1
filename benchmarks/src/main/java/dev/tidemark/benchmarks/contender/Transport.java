package dev.tidemark.benchmarks.contender;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import java.io.IOException;
import java.util.List;

/** How the member reaches the hub. A new transport joins {@link #all}. */
interface Transport {
  static List<Transport> all() {
    return List.of(new InProcess());
  }

  /** Returns the name of Tidemark over this transport. */
  String name();

  Way reach(SyncProvider hub, Scope scope) throws IOException;

  /** An open way to the hub. Closing it leaves the hub open. */
  interface Way extends AutoCloseable {
    SyncProvider remote();

    default long bytesMoved() {
      throw new NotOffered();
    }

    @Override
    default void close() throws IOException {}
  }
}
