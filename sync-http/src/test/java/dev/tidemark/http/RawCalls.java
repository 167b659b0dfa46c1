package dev.tidemark.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.internal.message.Call;
import dev.tidemark.http.internal.message.Failure;
import dev.tidemark.http.internal.message.Format;
import dev.tidemark.http.internal.message.Request;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes requests that no provider would. */
final class RawCalls {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private RawCalls() {}

  static Request request(Call call) {
    return new Request("all", Map.of(), 0, Set.of(), List.of(), call);
  }

  static HttpResponse<byte[]> post(URI uri, byte[] body) throws IOException, InterruptedException {
    return post(uri, Format.CONTENT_TYPE, body);
  }

  static HttpResponse<byte[]> post(URI uri, String type, byte[] body)
      throws IOException, InterruptedException {
    return CLIENT.send(
        HttpRequest.newBuilder(uri)
            .header("Authorization", "Bearer raw")
            .header("Content-Type", type)
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .build(),
        HttpResponse.BodyHandlers.ofByteArray());
  }

  static Failure failureIn(HttpResponse<byte[]> response) {
    byte[] body = response.body();
    assertThat(body[0]).isEqualTo((byte) Format.FAILURE);
    return Wire.unpack(Failure.class, Arrays.copyOfRange(body, 1, body.length), Allowance.ofHeap());
  }

  /** Sends the start of a body, and neither sends more nor reads. */
  static Socket begin(URI uri, byte[] start, int length) throws IOException {
    Socket socket = new Socket();
    socket.setReceiveBufferSize(4096);
    socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()));
    String head =
        "POST / HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer raw\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n"
            .formatted(Format.CONTENT_TYPE, length);
    socket.getOutputStream().write(head.getBytes(UTF_8));
    socket.getOutputStream().write(start);
    return socket;
  }
}
