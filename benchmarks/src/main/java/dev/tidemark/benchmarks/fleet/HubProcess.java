package dev.tidemark.benchmarks.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.benchmarks.contender.Jvm;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.workload.Choice;
import dev.tidemark.http.Authenticator;
import dev.tidemark.http.Caller;
import dev.tidemark.http.SyncEndpoint;
import dev.tidemark.http.SyncServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;

/** An endpoint in a JVM of its own. It prints its port, and serves until its input ends. */
final class HubProcess {
  private static final String URL = "TIDEMARK_BENCHMARK_HUB";
  private static final String SECRET = "TIDEMARK_BENCHMARK_SECRET";

  private HubProcess() {}

  /** Any token that starts with the secret is a caller of its own. */
  static Process start(String database, String url, String secret) throws IOException {
    return new Jvm(List.of("-XX:+UseSerialGC"), HubProcess.class, Map.of(URL, url, SECRET, secret))
        .builder(List.of(database))
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  static InetSocketAddress addressOf(Process started) throws IOException {
    String port = started.inputReader(UTF_8).readLine();
    if (port == null) {
      throw new IOException("A hub process has failed to start.");
    }
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
  }

  public static void main(String[] args) throws IOException {
    String secret = requireNonNull(System.getenv(SECRET));
    Authenticator authenticator =
        credentials ->
            credentials
                .bearerToken()
                .filter(token -> token.startsWith(secret))
                .map(token -> Caller.named(token.substring(secret.length())));
    Product product = Choice.of(List.of(args), Product.all(), Product::name).getFirst();
    try (SyncProvider hub = product.provider(requireNonNull(System.getenv(URL)));
        SyncServer server =
            SyncServer.start(
                SyncEndpoint.builder(hub)
                    .scope(FleetBenchmark.SCOPE)
                    .authenticator(authenticator)
                    .build(),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      System.out.println(server.uri().getPort());
      System.in.readAllBytes();
    }
  }
}
