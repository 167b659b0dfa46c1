package dev.tidemark.cli;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Member;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.SyncProvider;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "retire",
    description = {
      "Stop keeping deletes for members that are gone.",
      "One that returns catches up by itself, and is a member again."
    })
final class MembersRetireCommand extends DatabaseCommand {
  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "ID",
      description = "A member's id, as 'list' shows it.")
  Set<String> ids = new LinkedHashSet<>();

  @Override
  int run(SyncProvider database) {
    List<Member> members = database.members();
    List<ReplicaId> chosen = ids.stream().map(id -> find(id, members)).toList();
    chosen.forEach(database::retire);
    print("Retired " + RowText.count(chosen.size(), "member") + ".", Map.of("retired", chosen));
    return ExitCode.OK;
  }

  private static ReplicaId find(String id, List<Member> members) {
    return members.stream()
        .map(Member::id)
        .filter(member -> member.toString().equalsIgnoreCase(id))
        .findFirst()
        .orElseThrow(() ->
            new InvalidSettingException(
                "This database has no member " + id + ". See 'tidemark members list'."));
  }
}
