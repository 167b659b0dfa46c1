package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.Cancellation;
import java.io.PrintWriter;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import picocli.CommandLine;

/**
 * The surroundings of a command.
 *
 * @param out takes results, and nothing else
 * @param err takes progress, hints and errors
 * @param environment holds the passwords
 * @param isTerminal whether a person is watching
 * @param cancellation set by Ctrl-C
 */
record Shell(
    PrintWriter out,
    PrintWriter err,
    Map<String, String> environment,
    boolean isTerminal,
    Cancellation cancellation) {
  static Shell ofProcess() {
    return new Shell(
        new PrintWriter(System.out, true, UTF_8),
        new PrintWriter(System.err, true, UTF_8),
        System.getenv(),
        CommandLine.Help.Ansi.AUTO.enabled(),
        new Cancellation());
  }

  /** Returns after Ctrl-C, or once the command has a reason of its own to end. */
  void awaitStop(BooleanSupplier ends) {
    while (!cancellation.isCancelled() && !ends.getAsBoolean()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
    }
  }
}
