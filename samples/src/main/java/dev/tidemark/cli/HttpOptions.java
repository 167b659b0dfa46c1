package dev.tidemark.cli;

import dev.tidemark.http.HttpSyncProvider;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for calling an endpoint. */
final class HttpOptions {
  static final String TOKEN = "TIDEMARK_TOKEN";

  @Option(
      names = "--trust",
      paramLabel = "FILE",
      order = 93,
      description = "Trust only the certificates in this PEM file for an https URL.")
  @Nullable Path certificates;

  @Option(
      names = "--plain-text",
      order = 94,
      description = "Let " + TOKEN + " go to another machine without TLS, as inside a VPN.")
  boolean plainText;

  HttpSyncProvider open(Address.Http address, Shell shell) {
    HttpSyncProvider.Builder endpoint = HttpSyncProvider.builder(address.uri());
    Optional.ofNullable(shell.environment().get(TOKEN)).ifPresent(endpoint::bearerToken);
    if (certificates != null) {
      endpoint.sslContext(Tls.trusting(certificates));
    }
    return (plainText ? endpoint.allowPlainText() : endpoint).build();
  }
}
