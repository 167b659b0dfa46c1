package dev.tidemark.benchmarks.micro;

import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.benchmarks.shape.Shape;
import dev.tidemark.benchmarks.shape.Table;
import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A batch of changed rows to the compressed bytes that cross a network, and back. */
@State(Scope.Benchmark)
@OperationsPerInvocation(CodecBenchmark.ROWS)
public class CodecBenchmark {
  static final int ROWS = 5_000;

  private final Batch batch = changedRows();
  private final byte[] frame = Wire.pack(batch);

  private static Batch changedRows() {
    Table table = Table.allOf(Shape.all().getFirst()).getFirst();
    List<Change> changes = new ArrayList<>();
    for (int number = 0; number < ROWS; number++) {
      changes.add(
          new Change(
              Versions.after(Versions.BASELINE, Versions.HUB, 2 + number / 10),
              false,
              Stream.of(table.row(number, 0)).<@Nullable Object>map(Values::canonical).toList()));
    }
    return new Batch(List.of(new Batch.Section(0, changes)), 0, null, true);
  }

  @Benchmark
  public byte[] encode() {
    return Wire.pack(batch);
  }

  @Benchmark
  public Batch decode() {
    return Wire.unpack(Batch.class, frame, Allowance.UNLIMITED);
  }
}
