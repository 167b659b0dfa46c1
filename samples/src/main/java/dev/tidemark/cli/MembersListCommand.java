package dev.tidemark.cli;

import dev.tidemark.api.Member;
import dev.tidemark.api.SyncProvider;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
    name = "list",
    description = {
      "Show each member's last sync, and how far behind it is.",
      "'tidemark status' on a member shows its id."
    })
final class MembersListCommand extends DatabaseCommand {
  @Override
  int run(SyncProvider database) {
    List<Member> members = database.members();
    print(lines(text(members)), Map.of("members", members));
    return ExitCode.OK;
  }

  static List<String> text(List<Member> members) {
    Grid grid = new Grid("member", "last sync", "unread", "state");
    for (Member member : members) {
      String state = member.retired() ? "retired" : member.outdated() ? "outdated" : "active";
      grid.add(member.id(), RowText.seconds(member.lastSync()), member.unreadChanges(), state);
    }
    return members.isEmpty() ? List.of("No member has synced with this database.") : grid.lines();
  }
}
