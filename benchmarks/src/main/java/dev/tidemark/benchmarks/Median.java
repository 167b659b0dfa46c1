package dev.tidemark.benchmarks;

import dev.tidemark.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** One figure of a report, as a line of a file that several runs add to. */
record Median(String database, String shape, Workload workload, String contender, double value) {
  static void append(Path file, List<Median> medians) throws IOException {
    List<String> lines = medians.stream().map(Median::line).toList();
    Files.write(file, lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  static List<Median> read(Path file) throws IOException {
    return Files.readAllLines(file).stream().map(Median::parse).toList();
  }

  private String line() {
    return String.join(",", database, shape, workload.label(), contender, String.valueOf(value));
  }

  private static Median parse(String line) {
    String[] fields = line.split(",", -1);
    if (fields.length != 5) {
      throw new IllegalArgumentException("'" + line + "' is not a line that --save wrote.");
    }
    Workload workload = Workload.named(List.of(fields[2])).getFirst();
    return new Median(fields[0], fields[1], workload, fields[3], Double.parseDouble(fields[4]));
  }
}
