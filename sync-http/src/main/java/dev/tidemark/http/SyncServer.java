package dev.tidemark.http;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.tidemark.api.StoreException;
import dev.tidemark.http.internal.Daemons;
import dev.tidemark.http.internal.server.JdkExchange;
import dev.tidemark.http.internal.server.StallGuard;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs an endpoint on the JDK's own HTTP server.
 *
 * <p>That server takes two settings only from system properties, which it reads once. Unless the
 * host has set them, this class turns on {@code sun.net.httpserver.nodelay}, without which an
 * answer takes 40 ms, and raises {@code sun.net.httpserver.maxIdleConnections}.
 */
public final class SyncServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SyncServer.class);
  private static final int BACKLOG = 1024;
  private static final int MOST_THREADS = 1024;
  private static final long CLOSE_SECONDS = 10;

  static {
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxIdleConnections", "20000");
  }

  private final HttpServer server;
  private final StallGuard guard;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MOST_THREADS,
          30,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Daemons.named("tidemark-server"));
  private final Map<JdkExchange, Future<?>> longPolls = new ConcurrentHashMap<>();

  private SyncServer(SyncEndpoint endpoint, HttpServer server) {
    this.server = server;
    this.guard = new StallGuard(endpoint.stallTimeout());
    Executor guarded = task -> threads.execute(() -> guard.run(task));
    server.setExecutor(guarded);
    server.createContext(
        "/",
        exchange -> new JdkExchange(exchange, guard, guarded, longPolls).serve(endpoint::handle));
    server.start();
  }

  /** Serves plain HTTP, which suits loopback or a proxy that ends TLS. Port 0 picks a free port. */
  public static SyncServer start(SyncEndpoint endpoint, InetSocketAddress address) {
    try {
      SyncServer started = new SyncServer(endpoint, HttpServer.create(address, BACKLOG));
      if (!address.getAddress().isLoopbackAddress()) {
        LOG.warn("Serving plain HTTP on {}. Callers must reach it through TLS.", address);
      }
      return started;
    } catch (IOException e) {
      throw cannotListen(address, e);
    }
  }

  /** Serves HTTPS, with the context's certificate. */
  public static SyncServer start(SyncEndpoint endpoint, InetSocketAddress address, SSLContext tls) {
    return start(endpoint, address, new HttpsConfigurator(tls));
  }

  /** Serves HTTPS as configured, which may include asking for client certificates. */
  public static SyncServer start(
      SyncEndpoint endpoint, InetSocketAddress address, HttpsConfigurator tls) {
    try {
      HttpsServer server = HttpsServer.create(address, BACKLOG);
      server.setHttpsConfigurator(tls);
      return new SyncServer(endpoint, server);
    } catch (IOException e) {
      throw cannotListen(address, e);
    }
  }

  private static StoreException cannotListen(InetSocketAddress address, IOException cause) {
    return new StoreException(
        "Could not listen on "
            + address
            + ": "
            + cause.getMessage()
            + ". Choose another address or port.",
        cause,
        false);
  }

  /** Returns where it can be reached: on loopback, if it listens on every address. */
  public URI uri() {
    InetAddress bound = server.getAddress().getAddress();
    InetAddress host = bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
    String scheme = server instanceof HttpsServer ? "https" : "http";
    try {
      return new URI(
          scheme, null, host.getHostAddress(), server.getAddress().getPort(), "/", null, null);
    } catch (URISyntaxException e) {
      throw new AssertionError("An address is a valid host", e);
    }
  }

  /** Closes all connections, and waits up to 10 s for the calls that are using the database. */
  @Override
  public void close() {
    server.stop(0);
    // Never by an interrupt, which would close an embedded database's file.
    threads.shutdown();
    longPolls.values().forEach(poll -> poll.cancel(false));
    try {
      threads.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      guard.close();
    }
  }
}
