package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class AgentCommandTest extends TwoDatabases {
  @Test
  void carriesChangesBothWaysAndOutlivesAFailure() throws Exception {
    try (Service agent = new Service(Map.of(), "agent", laptop, hub)) {
      agent.awaitOut("0 rows up, 2 rows down");
      execute(laptop, "INSERT INTO item VALUES (3, 'pot')");
      agent.awaitOut("1 row up, 0 rows down");

      execute(hub, "CREATE TABLE keyless (id INT)", "DELETE FROM item WHERE id = 1");
      agent.awaitErr("tidemark: .*KEYLESS");
      execute(hub, "DROP TABLE keyless");
      agent.awaitOut("0 rows up, 1 row down");
    }
    assertThat(names(laptop)).containsExactly("mug", "pot").isEqualTo(names(hub));
  }

  @Test
  void endsIfItsFirstSyncShowsAMistake() {
    assertThat(Run.of("agent", laptop, hub, "--table", "itme").failsWith(ExitCode.FAILED))
        .contains("itme");
  }
}
