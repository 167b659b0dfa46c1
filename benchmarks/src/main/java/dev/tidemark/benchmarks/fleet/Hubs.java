package dev.tidemark.benchmarks.fleet;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.http.HttpSyncProvider;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** Hub processes on one database. Requests go to each in turn, as from a load balancer. */
final class Hubs implements AutoCloseable {
  private final String secret = UUID.randomUUID().toString();
  private final List<Process> processes = new ArrayList<>();
  private final List<InetSocketAddress> addresses = new ArrayList<>();
  private final List<SyncProvider> providers = new ArrayList<>();
  private final HttpClient balanced =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(new InTurn()).build();

  Hubs(String database, Site hub, int count) throws IOException {
    while (processes.size() < count) {
      Process process = HubProcess.start(database, hub.url(), secret);
      processes.add(process);
      addresses.add(HubProcess.addressOf(process));
    }
  }

  /** Returns one member's way to the hub. */
  SyncOrchestrator connect(Site member, int number) {
    return connect(member, builder(addresses.getFirst(), number).httpClient(balanced));
  }

  /** Counts what crosses a member's sockets, once its provider knows the scope. */
  long bytesOfIdleSync(Site member, int number) throws IOException {
    try (CountingRelay relay = new CountingRelay(addresses.getFirst())) {
      SyncOrchestrator orchestrator = connect(member, builder(relay.address(), number));
      orchestrator.synchronize(FleetBenchmark.SCOPE);
      long before = relay.bytes();
      orchestrator.synchronize(FleetBenchmark.SCOPE);
      return relay.bytes() - before;
    }
  }

  private HttpSyncProvider.Builder builder(InetSocketAddress address, int number) {
    return HttpSyncProvider.builder(URI.create("http://localhost:" + address.getPort() + "/"))
        .bearerToken(secret + number);
  }

  private SyncOrchestrator connect(Site member, HttpSyncProvider.Builder builder) {
    SyncProvider hub = builder.build();
    providers.add(hub);
    return SyncOrchestrator.between(member.provider(), hub);
  }

  @Override
  public void close() throws IOException {
    providers.forEach(SyncProvider::close);
    for (Process process : processes) {
      process.getOutputStream().close();
      process.onExit().join();
    }
  }

  /** A client picks a proxy for each request, which spares the machine a real balancer's work. */
  private final class InTurn extends ProxySelector {
    private final AtomicInteger requests = new AtomicInteger();

    @Override
    public List<Proxy> select(URI uri) {
      int next = Math.floorMod(requests.getAndIncrement(), addresses.size());
      return List.of(new Proxy(Proxy.Type.HTTP, addresses.get(next)));
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException cause) {}
  }
}
