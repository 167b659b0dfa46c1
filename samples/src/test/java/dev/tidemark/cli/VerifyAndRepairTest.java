package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class VerifyAndRepairTest extends TwoDatabases {
  @Test
  void aChangeThatIsWaitingIsNoDifference() throws SQLException {
    sync().succeeds();
    execute(hub, "UPDATE item SET name = 'jug' WHERE id = 2");
    JsonObject found = Run.of("verify", laptop, hub, "--json").succeeds().json();
    assertThat(found.get("differingRows").getAsLong()).isZero();
    assertThat(found.get("unsyncedRows").getAsLong()).isEqualTo(1);
  }

  @Test
  void verifyNamesUntrackedWritesAndRepairMovesThem() throws SQLException {
    sync().succeeds();
    dropTriggers(hub);
    execute(hub, "UPDATE item SET name = 'jug' WHERE id = 2", "INSERT INTO item VALUES (3, 'pot')");
    assertThat(sync().failsWith(ExitCode.FAILED)).contains("tidemark restore-tracking");
    Run.of("restore-tracking", hub).succeeds();

    assertThat(Run.of("verify", laptop, hub).exitsWith(ExitCode.DIFFERENT).out())
        .contains("ITEM (ID=2): has other values", "ITEM (ID=3): only at the remote side");
    assertThat(Run.of("verify", laptop, hub, "--limit", "1").out()).contains("1 more row");

    assertThat(Run.of("repair", laptop, hub, "--right", "remote").succeeds().out())
        .contains("Repaired 2 rows.");
    assertThat(names(laptop)).containsExactly("tea", "jug", "pot");
    Run.of("verify", laptop, hub).succeeds();
  }

  @Test
  void repairPutsTriggersBackAndLetsTheLocalSideBeRight() throws SQLException {
    sync().succeeds();
    dropTriggers(hub);
    execute(hub, "DELETE FROM item WHERE id = 1");

    Run.of("repair", laptop, hub, "--right", "local", "--direction", "download")
        .exitsWith(ExitCode.DIFFERENT);
    assertThat(names(hub)).containsExactly("mug");

    JsonObject outcome =
        Run.of("repair", laptop, hub, "--right", "local", "--json").succeeds().json();
    assertThat(outcome.get("repairedRows").getAsLong()).isEqualTo(1);
    assertThat(names(hub)).containsExactly("tea", "mug");
  }

  @Test
  void repairNeverStandsInForAFirstSync() throws SQLException {
    execute(laptop, "SELECT 1");
    assertThat(Run.of("repair", laptop, hub, "--right", "remote").failsWith(ExitCode.FAILED))
        .contains("run a sync first");
    assertThat(tables(laptop)).isEmpty();
  }
}
