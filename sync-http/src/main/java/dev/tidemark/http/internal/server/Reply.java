package dev.tidemark.http.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.internal.message.Failure;
import dev.tidemark.http.internal.message.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The response to one call. As a deadline, it shows the caller that long work goes on, and ends
 * that work once the caller has gone.
 */
final class Reply implements Deadline {
  private static final Duration PULSE = Duration.ofSeconds(2);

  private final Exchange exchange;
  private final List<byte[]> unsent = new ArrayList<>();
  private @Nullable OutputStream out;
  private long lastWrite = System.nanoTime();
  private boolean broken;

  Reply(Exchange exchange) {
    this.exchange = exchange;
  }

  /** Answers a request that is not a call, in words for whoever has made it. */
  static void inPlainText(Exchange exchange, int status, Map<String, String> headers, String text)
      throws IOException {
    byte[] body = (text + "\n").getBytes(UTF_8);
    Map<String, String> all = new HashMap<>(headers);
    all.put("Content-Type", "text/plain; charset=utf-8");
    exchange.respond(status, all, body.length).write(body);
  }

  synchronized void add(byte[] frame) {
    unsent.add(new byte[] {Format.ANSWER});
    unsent.add(frame);
  }

  /** Sends what has been added, with more to follow. */
  void flush() {
    write(200, false);
  }

  void finish() {
    write(200, true);
  }

  /** Ends the response with a failure, if the caller is still there. */
  synchronized void fail(Failure failure) {
    unsent.clear();
    unsent.add(new byte[] {Format.FAILURE});
    unsent.add(Wire.pack(failure));
    write(failure.kind().status(), true);
  }

  synchronized boolean isBroken() {
    return broken;
  }

  @Override
  public synchronized void check() {
    if (System.nanoTime() - lastWrite > PULSE.toNanos()) {
      unsent.add(new byte[] {Format.PULSE});
      flush();
    }
  }

  private synchronized void write(int status, boolean last) {
    try {
      if (out == null) {
        long length = unsent.stream().mapToLong(bytes -> bytes.length).sum();
        out = exchange.respond(status, headers(status), last ? length : Exchange.STREAMED);
      }
      for (byte[] bytes : unsent) {
        out.write(bytes);
      }
      out.flush();
      lastWrite = System.nanoTime();
    } catch (IOException e) {
      broken = true;
      if (!last) {
        throw new SyncCancelledException("The caller has gone.");
      }
    } finally {
      unsent.clear();
    }
  }

  private static Map<String, String> headers(int status) {
    return status == Failure.Kind.OVERLOADED.status()
        ? Map.of(
            "Content-Type",
            Format.CONTENT_TYPE,
            "Retry-After",
            Long.toString(Failure.RETRY_AFTER.toSeconds()))
        : Map.of("Content-Type", Format.CONTENT_TYPE);
  }
}
