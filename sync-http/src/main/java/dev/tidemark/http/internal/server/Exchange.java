package dev.tidemark.http.internal.server;

import dev.tidemark.http.Credentials;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One request and its response, in any server. */
public interface Exchange extends Credentials {
  /** The length of a body that is streamed. */
  long STREAMED = -1;

  String method();

  InputStream body() throws IOException;

  /** Starts the response. The server closes the stream. */
  OutputStream respond(int status, Map<String, String> headers, long length) throws IOException;

  /** Responds once something has happened, holding no thread until then if the server allows. */
  void respondAfter(CompletableFuture<?> event, Runnable response);

  /** Answers exchanges. */
  interface Handler {
    void handle(Exchange exchange) throws IOException;
  }
}
