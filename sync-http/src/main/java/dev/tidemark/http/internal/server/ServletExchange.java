package dev.tidemark.http.internal.server;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.Principal;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** An exchange in a servlet container, whose own time-outs end a caller that stalls. */
public record ServletExchange(HttpServletRequest request, HttpServletResponse response)
    implements Exchange {

  @Override
  public String method() {
    return request.getMethod();
  }

  @Override
  public Optional<String> header(String name) {
    return Optional.ofNullable(request.getHeader(name));
  }

  @Override
  public Optional<Principal> principal() {
    return Optional.ofNullable(request.getUserPrincipal());
  }

  @Override
  public InputStream body() throws IOException {
    return request.getInputStream();
  }

  @Override
  public OutputStream respond(int status, Map<String, String> headers, long length)
      throws IOException {
    response.setStatus(status);
    headers.forEach(response::setHeader);
    if (length != STREAMED) {
      response.setContentLengthLong(length);
    }
    return response.getOutputStream();
  }

  @Override
  public void respondAfter(CompletableFuture<?> event, Runnable respond) {
    CompletableFuture<?> over = event.handle((result, failure) -> true);
    if (!request.isAsyncSupported()) {
      over.join();
      respond.run();
      return;
    }
    AsyncContext context = request.startAsync();
    context.setTimeout(0); // The event has its own.
    CompletableFuture<?> _ =
        over.thenRunAsync(
            () -> {
              try {
                respond.run();
              } finally {
                context.complete();
              }
            },
            context::start);
  }
}
