package dev.tidemark.cli;

import java.net.URI;
import java.net.URISyntaxException;
import picocli.CommandLine.TypeConversionException;

/** The way to a hub: its database, or an endpoint that serves it. */
sealed interface Address permits JdbcUrl, Address.Http {
  static Address parse(String text) {
    return Http.isOne(text) ? Http.parse(text) : JdbcUrl.parse(text);
  }

  record Http(URI uri) implements Address {
    static boolean isOne(String text) {
      return text.matches("(?is)https?://.*");
    }

    static Http parse(String text) {
      try {
        return new Http(new URI(text));
      } catch (URISyntaxException e) {
        throw new TypeConversionException("it is no URL: " + e.getReason());
      }
    }
  }
}
