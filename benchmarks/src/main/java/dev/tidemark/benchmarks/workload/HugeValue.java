package dev.tidemark.benchmarks.workload;

import dev.tidemark.benchmarks.contender.NotOffered;
import dev.tidemark.benchmarks.database.H2;
import dev.tidemark.benchmarks.database.Sql;
import dev.tidemark.benchmarks.shape.Shape;
import dev.tidemark.benchmarks.shape.Table;
import dev.tidemark.engine.dialect.Jdbc;
import java.io.ByteArrayInputStream;
import java.sql.PreparedStatement;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** One value of 256 MiB for every 500,000 rows asked for, in a heap of 128 MiB. */
final class HugeValue {
  private static final double BYTES_PER_ROW = (256 << 20) / 500_000.0;

  private HugeValue() {}

  static Sample load(Trial trial) throws Exception {
    // The other drivers hold a whole value as they read it.
    if (!(trial.pair.product() instanceof H2) || trial.pair.shape().tables() > 1) {
      throw new NotOffered();
    }
    for (Host side : List.of(trial.hub, trial.member)) {
      Sql.execute(side.connection(), "ALTER TABLE " + Shape.TABLE + " ADD huge BLOB");
      // With its default cache of 16 MB, H2 cannot even insert such a value in that heap.
      Sql.execute(side.connection(), "SET CACHE_SIZE 2048");
    }
    byte[] value = new byte[Math.toIntExact(Math.round(trial.sizes.rows() * BYTES_PER_ROW))];
    new SplittableRandom(1).nextBytes(value);
    Table table = trial.pair.tables().getFirst();
    Host.Writes row = trial.hub.inserts(trial.hub.next(1));
    trial.hub.write(row);
    try (PreparedStatement update =
        trial.hub.connection().prepareStatement("UPDATE " + table.name() + " SET huge = ?")) {
      update.setBinaryStream(1, new ByteArrayInputStream(value));
      update.executeUpdate();
    }
    trial.link().track();

    Sample time = trial.inNewJvm(NewJvm.Task.LOAD_IN_TINY_HEAP);

    String query = "SELECT huge FROM " + table.name();
    if (!Arrays.equals(
        value, Jdbc.query(trial.member.connection(), query, rows -> rows.getBytes(1)).getFirst())) {
      throw new IllegalStateException("The member's value differs from the hub's.");
    }
    return time;
  }
}
