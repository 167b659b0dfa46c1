package dev.tidemark.http.internal.client;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.protocol.TryAgainException;
import dev.tidemark.http.AccessDeniedException;
import dev.tidemark.http.internal.message.Format;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;

/**
 * The way to an endpoint.
 *
 * @param headers those of each request, which may hold credentials
 */
public record Line(
    HttpClient client, URI uri, Supplier<Map<String, String>> headers, Duration stallTimeout) {
  private static final int PART_BYTES = 64 << 10;
  private static final Duration LONGEST_RETRY_AFTER = Duration.ofMinutes(1);

  /** Sends a body, whose response goes to the inflow. Interrupting the thread ends the exchange. */
  Thread post(List<byte[]> frames, Inflow inflow) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    frames.forEach(joined::writeBytes);
    byte[] body = joined.toByteArray();
    // Each part is asked for as the link takes the one before, which shows that it has not stalled.
    Iterable<byte[]> parts =
        () ->
            IntStream.iterate(0, from -> from < body.length, from -> from + PART_BYTES)
                .mapToObj(from -> {
                  inflow.moved();
                  return Arrays.copyOfRange(body, from, Math.min(body.length, from + PART_BYTES));
                })
                .iterator();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri)
            .header("Content-Type", Format.CONTENT_TYPE)
            .POST(BodyPublishers.fromPublisher(BodyPublishers.ofByteArrays(parts), body.length));
    headers.get().forEach((name, value) -> setHeader(request, name, value));
    HttpRequest built = request.build();
    // Not sendAsync, which reports failures through the common pool: the host may have filled that.
    return Thread.ofVirtual()
        .name("tidemark-exchange")
        .start(() -> {
          try {
            client.send(built, inflow::begin);
          } catch (IOException | InterruptedException | RuntimeException e) {
            inflow.onError(e);
          }
        });
  }

  private static void setHeader(HttpRequest.Builder request, String name, String value) {
    try {
      request.setHeader(name, value);
    } catch (IllegalArgumentException e) {
      // Without the cause, which quotes the value.
      throw new InvalidSettingException(
          "Header " + name + " cannot be sent with that name or value.");
    }
  }

  /** Names the endpoint without a query, which may hold a key. */
  String name() {
    return "The endpoint at " + uri.getScheme() + "://" + uri.getAuthority() + uri.getPath();
  }

  SyncException broken(IOException cause) {
    String reason =
        Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    if (cause instanceof SSLHandshakeException
        && Stream.<Throwable>iterate(cause, Objects::nonNull, Throwable::getCause)
            .anyMatch(GeneralSecurityException.class::isInstance)) {
      return new StoreException(
          name()
              + " is not trusted: "
              + reason
              + ". Give the provider an SSL context that trusts its certificate.",
          cause,
          false);
    }
    return new TryAgainException(
        name() + " could not be reached, or the link broke: " + reason, cause, Duration.ZERO);
  }

  /** Explains a response that is not in the format, such as a proxy's. Its body is not repeated. */
  SyncException foreign(HttpResponse.ResponseInfo head) {
    int status = head.statusCode();
    String start = name() + " answered with status " + status + ". ";
    return switch (status) {
      case 401, 403 -> new AccessDeniedException(start + "It does not accept the credentials.");
      case 408, 429, 502, 503, 504 ->
          new TryAgainException(start + "Try again.", null, retryAfter(head, Duration.ZERO));
      case 413 ->
          new StoreException(
              start + "A proxy limits the size of requests. Lower the batch size.", null, false);
      case 415 ->
          new StoreException(
              start
                  + "It speaks %s, and this client %s. Upgrade the older one."
                      .formatted(
                          head.headers().firstValue("Accept").orElse("another format"),
                          Format.CONTENT_TYPE),
              null,
              false);
      default ->
          new StoreException(
              start
                  + "That is no Tidemark endpoint, and redirects are not followed. Check the URI.",
              null,
              false);
    };
  }

  static Duration retryAfter(HttpResponse.ResponseInfo head, Duration otherwise) {
    return head.headers()
        .firstValue("Retry-After")
        .filter(value -> value.matches("\\d{1,9}"))
        .map(value ->
            Duration.ofSeconds(Math.min(Long.parseLong(value), LONGEST_RETRY_AFTER.toSeconds())))
        .orElse(otherwise);
  }
}
