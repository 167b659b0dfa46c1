package dev.tidemark.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.SyncProvider;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** The way to a database. Not a record, whose {@code toString} would show a password. */
final class JdbcUrl implements Address {
  private final Product product;
  private final String text;

  private JdbcUrl(Product product, String text) {
    this.product = product;
    this.text = text;
  }

  static JdbcUrl parse(String text) {
    if (Address.Http.isOne(text)) {
      throw new TypeConversionException("this needs the database's own JDBC URL, not an endpoint");
    }
    for (Product product : Product.values()) {
      if (text.startsWith(product.prefix)) {
        return new JdbcUrl(product, product.adjusted(text));
      }
    }
    throw new TypeConversionException(
        Stream.of(Product.values())
            .map(product -> product.prefix)
            .collect(joining("', '", "a database URL starts with one of '", "'")));
  }

  /** Returns this URL, but failing on a mistyped file name rather than creating the file. */
  JdbcUrl existing() {
    return new JdbcUrl(product, product.existing(text));
  }

  SyncProvider open(@Nullable String user, @Nullable String password) {
    if (user == null) {
      InvalidSettingException.check(
          password == null || !product.needsLogin(text),
          "The environment has a password, but no user is named. Add the user option.");
      return product.open(text);
    }
    return product.open(text, user, requireNonNullElse(password, ""));
  }
}
