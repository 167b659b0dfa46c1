package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Cancellation;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command that runs until it is stopped, on a thread of its own. */
final class Service implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final Cancellation stop = new Cancellation();
  private final CompletableFuture<Integer> exitCode;

  Service(Map<String, String> environment, String... args) {
    Shell shell = new Shell(new PrintWriter(out), new PrintWriter(err), environment, false, stop);
    exitCode =
        CompletableFuture.supplyAsync(
            () -> Tidemark.run(shell, args), command -> new Thread(command).start());
  }

  /** Waits until it has printed a match, and returns that. */
  String awaitOut(String regex) throws InterruptedException {
    return await(out, regex);
  }

  String awaitErr(String regex) throws InterruptedException {
    return await(err, regex);
  }

  private String await(StringWriter stream, String regex) throws InterruptedException {
    for (long end = System.nanoTime() + PATIENCE.toNanos(); ; Thread.sleep(20)) {
      boolean over = exitCode.isDone() || System.nanoTime() - end > 0;
      Matcher match = Pattern.compile(regex).matcher(stream.toString());
      if (match.find()) {
        return match.group();
      }
      assertThat(over).withFailMessage("No %s in:%n%s%s", regex, out, err).isFalse();
    }
  }

  @Override
  public void close() {
    stop.cancel();
    assertThat(exitCode).succeedsWithin(PATIENCE).as(err.toString()).isEqualTo(ExitCode.OK);
  }
}
