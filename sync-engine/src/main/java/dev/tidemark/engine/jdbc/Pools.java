package dev.tidemark.engine.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tidemark.api.StoreException;
import dev.tidemark.engine.dialect.Dialect;
import dev.tidemark.engine.internal.store.Database;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The connection pools that providers open for themselves. */
final class Pools {
  private static final int SIZE = 10;

  private Pools() {}

  static HikariConfig settings(String url, @Nullable String user, @Nullable String password) {
    HikariConfig settings = new HikariConfig();
    settings.setJdbcUrl(url);
    settings.setUsername(user);
    settings.setPassword(password);
    settings.setMaximumPoolSize(SIZE);
    settings.setMaxLifetime(0);
    return settings;
  }

  static HikariDataSource open(Dialect dialect, HikariConfig settings) {
    try {
      return new QuietPool(settings);
    } catch (SQLException | RuntimeException e) {
      // The cause is left out, and the URL cut from the message, since a URL may hold a password.
      String reason =
          (e instanceof SQLException ? e : e.getCause()) instanceof SQLException cause
              ? Database.describe(cause)
                  .replace(settings.getJdbcUrl(), "...")
                  .replaceAll("(?i)(password|pwd)=.*", "$1=...")
              : "its driver does not take the URL.";
      throw new StoreException(
          "Could not open the " + dialect.product() + " database: " + reason, null, false);
    }
  }
}
