package dev.tidemark.http.internal.server;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsExchange;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.Principal;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import javax.net.ssl.SSLPeerUnverifiedException;

/** An exchange in the JDK's server. It starts and ends with its thread under the guard. */
public final class JdkExchange implements Exchange {
  private final HttpExchange exchange;
  private final StallGuard guard;
  private final Executor executor;
  private final Map<JdkExchange, Future<?>> awaited;
  private boolean deferred;

  /** Takes an executor that guards its tasks, and where to list the events that are awaited. */
  public JdkExchange(
      HttpExchange exchange,
      StallGuard guard,
      Executor executor,
      Map<JdkExchange, Future<?>> awaited) {
    this.exchange = exchange;
    this.guard = guard;
    this.executor = executor;
    this.awaited = awaited;
  }

  public void serve(Handler handler) throws IOException {
    guard.leave();
    try {
      handler.handle(this);
    } finally {
      guard.enter();
      if (!deferred) {
        exchange.close();
      }
    }
  }

  @Override
  public String method() {
    return exchange.getRequestMethod();
  }

  @Override
  public Optional<String> header(String name) {
    return Optional.ofNullable(exchange.getRequestHeaders().getFirst(name));
  }

  @Override
  public Optional<Principal> principal() {
    try {
      return exchange instanceof HttpsExchange secure
          ? Optional.of(secure.getSSLSession().getPeerPrincipal())
          : Optional.empty();
    } catch (SSLPeerUnverifiedException e) {
      return Optional.empty();
    }
  }

  @Override
  public InputStream body() {
    return guard.guarding(exchange.getRequestBody());
  }

  @Override
  public OutputStream respond(int status, Map<String, String> headers, long length)
      throws IOException {
    headers.forEach(exchange.getResponseHeaders()::set);
    guard.waitFor(() -> {
      exchange.sendResponseHeaders(status, length == STREAMED ? 0 : length);
      return 0;
    });
    return guard.guarding(exchange.getResponseBody());
  }

  @Override
  public void respondAfter(CompletableFuture<?> event, Runnable response) {
    deferred = true;
    awaited.put(this, event);
    CompletableFuture<?> _ =
        event.whenCompleteAsync(
            (result, failure) -> {
              awaited.remove(this);
              try (exchange) {
                response.run();
                guard.enter();
              }
            },
            executor);
  }
}
