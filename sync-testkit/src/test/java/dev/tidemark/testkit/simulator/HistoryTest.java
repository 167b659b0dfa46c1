package dev.tidemark.testkit.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class HistoryTest {

  @Provide
  Arbitrary<History> histories() {
    return Histories.histories(3, true, true);
  }

  @Property(seed = "1", tries = 50)
  void textGivesTheHistoryBack(@ForAll("histories") History history) {
    assertThat(History.parse(history.toString())).isEqualTo(history);
  }

  @Example
  void shrinkingKeepsOnlyWhatTheFailureNeeds() {
    History history =
        History.parse(
            """
            Setup topology=RING schema=FAMILY
            Replica start=FILLED
            Write at=1 key=2
            Write at=1 action=DELETE table=child key=2 open=true
            Sync local=1 tinyBatches=true
            End at=1
            """);

    History shrunk =
        Shrinker.shrink(history, candidate -> candidate.toString().contains("action=DELETE"));

    assertThat(shrunk).hasToString("Setup\nWrite action=DELETE");
  }

  @Example
  void misspeltLineIsRefused() {
    assertThatThrownBy(() -> History.parse("Setup\nWrite kee=1")).hasMessageContaining("[kee]");
    assertThatThrownBy(() -> History.parse("Setup topology=RINK")).hasMessageContaining("RING");
  }
}
