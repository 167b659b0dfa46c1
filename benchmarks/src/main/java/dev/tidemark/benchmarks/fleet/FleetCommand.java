package dev.tidemark.benchmarks.fleet;

import dev.tidemark.benchmarks.HelpOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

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
  @Mixin HelpOption help = new HelpOption();
}
