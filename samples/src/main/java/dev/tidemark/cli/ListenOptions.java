package dev.tidemark.cli;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.http.SyncEndpoint;
import dev.tidemark.http.SyncServer;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a server listens, and whether by TLS. */
final class ListenOptions {
  private static final String KEY_STORE_PASSWORD = "TIDEMARK_KEYSTORE_PASSWORD";

  @Option(
      names = {"-l", "--listen"},
      paramLabel = "HOST:PORT",
      order = 20,
      description = "Where to listen. Default: ${DEFAULT-VALUE}. Port 0 picks a free one.")
  String address = "127.0.0.1:8585";

  @Option(
      names = "--keystore",
      paramLabel = "FILE",
      order = 21,
      description =
          "Serve HTTPS with the key in this PKCS #12 file. Its password comes from "
              + KEY_STORE_PASSWORD
              + ".")
  @Nullable Path keyStore;

  @Option(
      names = "--plain-text",
      order = 22,
      description = "Serve other machines without TLS, as behind a proxy that adds it.")
  boolean plainText;

  /** Checks the options, and returns the way to start a server with them. */
  Function<SyncEndpoint, SyncServer> starter(Shell shell) {
    InetSocketAddress socket = socket();
    if (keyStore != null) {
      SSLContext tls =
          Tls.serving(keyStore, shell.environment().getOrDefault(KEY_STORE_PASSWORD, ""));
      return endpoint -> SyncServer.start(endpoint, socket, tls);
    }
    InvalidSettingException.check(
        plainText || socket.getAddress().isLoopbackAddress(),
        "Tokens and rows would cross the network in clear text. Give --keystore, or --plain-text behind a proxy that adds TLS.");
    return endpoint -> SyncServer.start(endpoint, socket);
  }

  private InetSocketAddress socket() {
    Matcher parts = Pattern.compile("(.+):(\\d{1,5})").matcher(address);
    InvalidSettingException.check(
        parts.matches() && Integer.parseInt(parts.group(2)) <= 0xffff,
        "--listen takes HOST:PORT, such as 0.0.0.0:8585, not '" + address + "'.");
    InetSocketAddress socket =
        new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
    InvalidSettingException.check(
        !socket.isUnresolved(), "There is no host " + parts.group(1) + " to listen on.");
    return socket;
  }
}
