package dev.tidemark.cli;

import picocli.CommandLine.Command;

@Command(
    name = "members",
    description = "List or retire the databases that have synced with one.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {MembersListCommand.class, MembersRetireCommand.class})
final class MembersCommand {}
