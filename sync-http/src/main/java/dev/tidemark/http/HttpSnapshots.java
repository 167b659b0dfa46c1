package dev.tidemark.http;

import dev.tidemark.api.Scope;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.NoSuchFileException;

/** Reads the snapshots whose folders an endpoint serves by {@link SyncEndpoint.Builder#files}. */
public final class HttpSnapshots {
  private HttpSnapshots() {}

  /** Returns the snapshot that an endpoint has of a scope for this caller, who closes it. */
  public static SyncSnapshot open(HttpSyncProvider endpoint, Scope scope) {
    return SyncSnapshot.from((name, deadline) -> {
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      if (!endpoint.fetch(scope, name, content, deadline)) {
        throw new NoSuchFileException(name);
      }
      return new ByteArrayInputStream(content.toByteArray());
    });
  }
}
