package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class StatusAndMembersTest extends TwoDatabases {
  @Test
  void statusShowsTablesAndMembersOnceThereAreAny() throws SQLException {
    assertThat(Run.of("status", hub).succeeds().out()).contains("Nothing is tracked");
    sync().succeeds();
    execute(hub, "INSERT INTO item VALUES (3, 'pot')");

    assertThat(Run.of("status", hub).succeeds().out())
        .containsPattern("ITEM +1 +0 +0 ")
        .containsPattern(idOf(laptop) + " +\\S+Z +1 +active");
  }

  @Test
  void cleanupKeepsWhatAMemberHasNotReadUntilItIsRetired() throws SQLException {
    deleteWhileTheLaptopIsAway();
    String[] cleanup = {"cleanup", hub, "--retention", "0s", "--keep-unread"};
    assertThat(Run.of(cleanup).succeeds().out()).contains("Forgot 0 deleted rows");

    Run.of("members", "retire", hub, "0123").failsWith(ExitCode.USAGE);
    Run.of("members", "retire", hub, idOf(laptop)).succeeds();

    assertThat(Run.of("members", "list", hub).succeeds().out())
        .containsPattern(idOf(laptop) + ".* retired");
    assertThat(Run.of(cleanup).succeeds().out()).contains("Forgot 1 deleted row");
  }

  @Test
  void cleanupNamesTheMembersThatItLeavesOutdated() throws SQLException {
    deleteWhileTheLaptopIsAway();
    assertThat(Run.of("cleanup", hub, "--retention", "0s").succeeds().out())
        .contains("Member " + idOf(laptop) + " is outdated");
  }

  @Test
  void provisionEstimatesWithoutChangingAnything() throws SQLException {
    assertThat(Run.of("provision", hub, "--dry-run").succeeds().out()).containsPattern("ITEM +2 ");
    assertThat(tables(hub)).containsExactly("ITEM");

    Run.of("provision", hub).succeeds();
    assertThat(Run.of("status", hub).out()).contains("ITEM", "No member");
  }

  @Test
  void afterRestoreGivesANewIdentity() {
    sync().succeeds();
    String before = idOf(laptop);
    assertThat(Run.of("after-restore", laptop).succeeds().out()).contains(idOf(laptop));
    assertThat(idOf(laptop)).isNotEqualTo(before);
  }

  private void deleteWhileTheLaptopIsAway() throws SQLException {
    sync().succeeds();
    execute(hub, "DELETE FROM item WHERE id = 1");
    Run.of("sync", "jdbc:h2:" + folder.resolve("till"), hub).succeeds();
  }

  private static String idOf(String url) {
    return Run.of("status", url, "--json").succeeds().json().get("id").getAsString();
  }
}
