package dev.tidemark.benchmarks.fleet;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The fleet's benchmarks. Each ends by checking that all of its databases are equal. */
@Command(
    name = "fleet",
    subcommands = {
      MembersCommand.class,
      TablesCommand.class,
      TreeCommand.class,
      AgentCommand.class
    },
    description = "Times many members, many tables, tiers and the agent.")
public final class FleetCommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;
}
