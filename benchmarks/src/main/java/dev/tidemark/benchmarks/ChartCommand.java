package dev.tidemark.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "chart", description = "Draws the medians that --save has collected, as an SVG.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ChartCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "SAVED", description = "The file of medians.")
  Path saved;

  @Parameters(index = "1", paramLabel = "SVG", description = "The file to write.")
  Path image;

  @Mixin HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException {
    Files.writeString(image, Chart.of(Median.read(saved)));
    return 0;
  }
}
