package dev.tidemark.benchmarks;

import dev.tidemark.benchmarks.contender.Contender;
import dev.tidemark.benchmarks.database.Pair;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.database.Server;
import dev.tidemark.benchmarks.shape.Shape;
import dev.tidemark.benchmarks.workload.Workload;
import java.sql.SQLException;

/** One workload on one kind of table in one kind of database. */
record Contest(Product product, Shape shape, Workload workload) {
  boolean admits(Contender contender) {
    return contender.runsOn(product, shape) && workload.suits(contender.role());
  }

  Pair pairOn(Server server) throws SQLException {
    return new Pair(
        product, shape, workload.isFiltered(), server.createDatabase(), server.createDatabase());
  }
}
