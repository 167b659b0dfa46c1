package dev.tidemark.http;

import dev.tidemark.http.internal.server.ServletExchange;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/**
 * Runs an endpoint in a Jakarta Servlet container, such as Spring Boot's. Register it with async
 * support, or each long poll holds one of the container's threads.
 */
public final class SyncServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  private final transient SyncEndpoint endpoint;

  /** Creates the servlet. */
  public SyncServlet(SyncEndpoint endpoint) {
    this.endpoint = endpoint;
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    endpoint.handle(new ServletExchange(request, response));
  }
}
