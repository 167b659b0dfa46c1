package dev.tidemark.benchmarks.contender;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.http.Authenticator;
import dev.tidemark.http.HttpSyncProvider;
import dev.tidemark.http.SyncEndpoint;
import dev.tidemark.http.SyncServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The hub behind its own server on the loopback address, with or without a {@link Relay}. */
record OverHttp(Role role) implements Transport {
  @Override
  public String name() {
    return role == Role.METERED ? "tidemark-metered" : "tidemark-http";
  }

  @Override
  public Way reach(SyncProvider hub, Scope scope) throws IOException {
    String token = UUID.randomUUID().toString();
    SyncEndpoint endpoint =
        SyncEndpoint.builder(hub)
            .scope(scope)
            .authenticator(Authenticator.bearerToken(token))
            .build();
    SyncServer server =
        SyncServer.start(endpoint, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    URI direct = server.uri();
    Relay relay = role == Role.METERED ? new Relay(direct.getPort()) : null;
    URI uri =
        relay == null
            ? direct
            : URI.create("http://" + direct.getHost() + ":" + relay.port() + direct.getPath());
    return new Open(HttpSyncProvider.builder(uri).bearerToken(token).build(), server, relay);
  }

  private record Open(SyncProvider remote, SyncServer server, @Nullable Relay relay)
      implements Way {
    @Override
    public Traffic traffic() {
      return requireNonNull(relay).traffic();
    }

    @Override
    public void close() throws IOException {
      try (server;
          relay) {
        remote.close();
      }
    }
  }
}
