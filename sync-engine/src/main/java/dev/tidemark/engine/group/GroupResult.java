package dev.tidemark.engine.group;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.schema.Names;
import java.time.Duration;
import java.util.List;

/**
 * What a group's run did. Its {@code toString} lists the members, without row values.
 *
 * @param members every member in its order, each followed by those of the tiers below it
 * @param settled whether all that the run brought to any database has been passed on; under live
 *     writers it may end before that
 * @param duration how long the run took
 */
public record GroupResult(List<MemberResult> members, boolean settled, Duration duration) {

  /** Copies the list. */
  public GroupResult {
    members = List.copyOf(members);
  }

  /** Returns whether the run has settled with no member failed and no row parked. */
  public boolean isConverged() {
    return settled
        && members.stream().allMatch(each -> each.failure().isEmpty() && each.parkedRows() == 0);
  }

  /** Returns the members that failed. */
  public List<MemberResult> failures() {
    return members.stream().filter(member -> member.failure().isPresent()).toList();
  }

  /** Returns the number of conflicts settled, in all tiers. */
  public long conflictCount() {
    return members.stream().mapToLong(MemberResult::conflictCount).sum();
  }

  /** Returns the number of syncs that finished. */
  public int syncCount() {
    return members.stream().mapToInt(member -> member.syncs().size()).sum();
  }

  /** Returns the result of one member, named in any letter case. */
  public MemberResult member(String name) {
    List<MemberResult> matches = Names.matching(name, members, MemberResult::name);
    InvalidSettingException.check(!matches.isEmpty(), "The group has no member " + name + ".");
    return matches.getFirst();
  }

  @Override
  public String toString() {
    String title =
        "Synced %d members in %d ms, %d failed"
            .formatted(members.size(), duration.toMillis(), failures().size());
    return members.stream()
        .filter(member -> !member.syncs().isEmpty() || member.failure().isPresent())
        .map(member -> System.lineSeparator() + "  " + member)
        .collect(joining("", title, ""));
  }
}
