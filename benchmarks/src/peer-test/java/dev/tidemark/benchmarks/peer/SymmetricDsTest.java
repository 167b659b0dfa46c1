package dev.tidemark.benchmarks.peer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.benchmarks.contender.Changes;
import dev.tidemark.benchmarks.contender.Link;
import dev.tidemark.benchmarks.database.H2;
import dev.tidemark.benchmarks.database.Pair;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.database.Server;
import dev.tidemark.benchmarks.database.Sql;
import dev.tidemark.benchmarks.shape.Shape;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SymmetricDsTest {
  /** A peer that quietly tracked one side only would be timed on half the work. */
  @Test
  void theTwoWayPeerCarriesAChangeOfTheMemberBack(@TempDir Path folder) throws Exception {
    Product product = new H2();
    Shape shape = Shape.all().getFirst();
    try (Server server = product.start(folder)) {
      Pair pair = new Pair(product, shape, false, server.createDatabase(), server.createDatabase());
      try (Connection hub = DriverManager.getConnection(pair.hubUrl());
          Connection member = DriverManager.getConnection(pair.memberUrl());
          Link link = new SymmetricDs().connect(pair)) {
        String[] create = pair.tables().getFirst().create(product::type, false);
        Sql.execute(hub, create);
        Sql.execute(member, create);
        Sql.execute(hub, "INSERT INTO item (id, quantity) VALUES (1, 1)");
        link.track();
        link.load();

        Sql.execute(member, "UPDATE item SET quantity = 2");
        link.sync(Changes.NONE);

        assertThat(Sql.number(hub, "SELECT quantity FROM item")).isEqualTo(2);
      }
    }
  }
}
