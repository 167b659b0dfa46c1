package dev.tidemark.benchmarks.floor;

import dev.tidemark.benchmarks.database.Postgres;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.database.SqlServer;
import dev.tidemark.benchmarks.shape.Table;
import java.sql.Connection;
import java.sql.SQLException;

/** Where a copier reads, and where it writes. The two tables have the same columns. */
record Route(Product product, Connection from, Table source, Connection to, Table target) {
  BatchCopier copier() throws SQLException {
    if (product instanceof Postgres) {
      return new PostgresCopier(this);
    }
    return product instanceof SqlServer ? new SqlServerCopier(this) : new BatchCopier(this);
  }
}
