package dev.tidemark.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command shares: its two forms of output, and its shell. */
@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    parameterListHeading = "%n",
    optionListHeading = "%nOptions:%n")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class BaseCommand implements Callable<Integer> {
  static final String JSON = "--json";

  @Option(names = JSON, order = 98, description = "Print the result as one line of JSON.")
  boolean json;

  @Option(
      names = {"-v", "--verbose"},
      order = 99,
      description = "Log each step, and the stack trace of a failure.")
  boolean verbose;

  @Spec CommandSpec spec;

  /** Does the work, and returns the exit code. */
  abstract int run() throws Exception;

  @Override
  public final Integer call() throws Exception {
    Logging.configure(verbose);
    return run();
  }

  final Shell shell() {
    return ((Tidemark) spec.root().userObject()).shell;
  }

  /** Prints the result: the text for a person, or the data as JSON. */
  final void print(String text, Object data) {
    shell().out().println(json ? Json.of(data) : text);
  }

  /** Reports a failure, whether or not the command goes on, and returns its exit code. */
  final int report(Exception failure) {
    return ((Tidemark) spec.root().userObject()).failures.report(failure, verbose, json);
  }

  @SafeVarargs
  static String lines(List<String>... parts) {
    List<String> lines = new ArrayList<>();
    for (List<String> part : parts) {
      lines.addAll(part);
    }
    return String.join(System.lineSeparator(), lines);
  }
}
