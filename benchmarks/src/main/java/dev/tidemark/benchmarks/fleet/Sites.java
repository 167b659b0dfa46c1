package dev.tidemark.benchmarks.fleet;

import dev.tidemark.benchmarks.database.H2;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.database.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Opens databases of one product, and drops them all at the end. */
final class Sites implements AutoCloseable {
  private final Product product;
  private final Server server;
  private final List<Site> opened = new ArrayList<>();

  Sites(Product product, Path folder) throws IOException {
    this(product, product.start(folder));
  }

  private Sites(Product product, Server server) {
    this.product = product;
    this.server = server;
  }

  /** Returns H2 databases that cost the machine no disk writes, for members by the thousand. */
  static Sites inMemory() {
    return new Sites(
        new H2(),
        new Server() {
          @Override
          public String createDatabase() {
            return "jdbc:h2:mem:" + UUID.randomUUID();
          }

          @Override
          public void dropDatabases() {
            // Each goes with its last connection.
          }
        });
  }

  Site open() throws SQLException {
    String url = server.createDatabase();
    Site site = new Site(url, product.provider(url), DriverManager.getConnection(url));
    opened.add(site);
    return site;
  }

  List<Site> opened() {
    return List.copyOf(opened);
  }

  @Override
  public void close() throws SQLException, IOException {
    try (server) {
      for (Site site : opened) {
        site.provider().close();
        site.host().close();
      }
      server.dropDatabases();
    }
  }
}
