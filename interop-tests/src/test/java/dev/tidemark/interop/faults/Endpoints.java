package dev.tidemark.interop.faults;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.http.Authenticator;
import dev.tidemark.http.HttpSyncProvider;
import dev.tidemark.http.SyncEndpoint;
import dev.tidemark.http.SyncServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;

/** Both ends of HTTP, on the loopback address. */
final class Endpoints {
  private static final String TOKEN = "of-the-test";

  private Endpoints() {}

  static SyncServer serve(SyncProvider hub, Scope scope, int port) {
    return SyncServer.start(
        SyncEndpoint.builder(hub)
            .scope(scope)
            .authenticator(Authenticator.bearerToken(TOKEN))
            .build(),
        new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
  }

  static SyncProvider call(URI endpoint) {
    return HttpSyncProvider.builder(endpoint).bearerToken(TOKEN).build();
  }
}
