package dev.tidemark.cli;

import dev.tidemark.api.SyncException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Reports each failure in one line, without credentials, and picks the exit code. */
final class Failures
    implements CommandLine.IParameterExceptionHandler, CommandLine.IExecutionExceptionHandler {
  private final Shell shell;
  private final Secrets secrets;

  Failures(Shell shell, Secrets secrets) {
    this.shell = shell;
    this.secrets = secrets;
  }

  @Override
  public int handleParseException(ParameterException failure, String[] args) {
    CommandLine command = failure.getCommandLine();
    if (args.length == 0) {
      command.usage(shell.err());
      return ExitCode.USAGE;
    }
    String hint = ". See '" + command.getCommandSpec().qualifiedName() + " --help'.";
    String message = String.valueOf(failure.getMessage()).replaceFirst("\\.$", "");
    return report(message + hint, ExitCode.USAGE, List.of(args).contains(BaseCommand.JSON));
  }

  @Override
  public int handleExecutionException(Exception failure, CommandLine command, ParseResult parsed) {
    return command.<BaseCommand>getCommand().report(failure);
  }

  int report(Exception failure, boolean verbose, boolean json) {
    if (verbose) {
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      shell.err().print(secrets.hide(trace.toString()));
    }
    String message = failure instanceof SyncException ? failure.getMessage() : failure.toString();
    return report(String.valueOf(message), ExitCode.of(failure), json);
  }

  private int report(String message, int exitCode, boolean json) {
    String line = Remedies.asCommands(secrets.hide(message).strip().replaceAll("\\s*\\R\\s*", " "));
    shell.err().println("tidemark: " + line);
    if (json) {
      shell.out().println(Json.of(new Failure(line, exitCode)));
    }
    return exitCode;
  }

  record Failure(String error, int exitCode) {}
}
