package dev.tidemark.cli;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point. To add a command, extend {@link BaseCommand} and list it here. */
@Command(
    name = "tidemark",
    description = "Keeps relational databases in sync, both ways.",
    subcommands = {
      DemoCommand.class,
      SyncCommand.class,
      AgentCommand.class,
      ServeCommand.class,
      SnapshotCommand.class,
      StatusCommand.class,
      MembersCommand.class,
      ConflictsCommand.class,
      ParkedCommand.class,
      VerifyCommand.class,
      RepairCommand.class,
      CleanupCommand.class,
      ProvisionCommand.class,
      ScriptCommand.class,
      DeprovisionCommand.class,
      RestoreTrackingCommand.class,
      AfterRestoreCommand.class
    },
    versionProvider = Tidemark.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      ExitCode.OK + ":Done.",
      ExitCode.FAILED + ":Failed. Nothing is lost, and the command can be run again.",
      ExitCode.USAGE + ":An argument is wrong.",
      ExitCode.PARKED + ":Done, but some rows are parked.",
      ExitCode.TRY_AGAIN + ":Busy, cut off or timed out. Try again later.",
      ExitCode.DIFFERENT + ":Done, but some rows differ.",
      ExitCode.INTERRUPTED + ":Stopped by Ctrl-C."
    },
    footer = "%nTry 'tidemark demo' first. 'tidemark COMMAND --help' explains a command.")
public final class Tidemark {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      order = 100,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  final Shell shell;
  final Failures failures;

  private Tidemark(Shell shell, Failures failures) {
    this.shell = shell;
    this.failures = failures;
  }

  /** Runs one command, and exits with its code. */
  public static void main(String[] args) {
    Shell shell = Shell.ofProcess();
    int code = CleanStop.around(shell.cancellation(), () -> run(shell, args));
    // After a signal the JVM is exiting already, with the signal's own code.
    if (!shell.cancellation().isCancelled()) {
      System.exit(code);
    }
  }

  static int run(Shell shell, String... args) {
    return parser(shell, args).execute(args);
  }

  static CommandLine parser(Shell shell, String... args) {
    Failures failures = new Failures(shell, new Secrets(shell.environment(), List.of(args)));
    return new CommandLine(new Tidemark(shell, failures))
        .setOut(shell.out())
        .setErr(shell.err())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpLongOptionsMaxWidth(26)
        .setUsageHelpWidth(100)
        .registerConverter(Duration.class, Units::duration)
        .registerConverter(JdbcUrl.class, JdbcUrl::parse)
        .registerConverter(Address.class, Address::parse)
        .setParameterExceptionHandler(failures)
        .setExecutionExceptionHandler(failures);
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Tidemark.class.getPackage().getImplementationVersion();
      return new String[] {"Tidemark " + requireNonNullElse(version, "(not packaged)")};
    }
  }
}
