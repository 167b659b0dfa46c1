package dev.tidemark.http;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.TestDatabase;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Callers that are not trusted still carry others' versions where that is in order. */
class RelaysAndRestoresTest extends Scene {
  private URI uri;
  private TestDatabase other;
  private SyncOrchestrator first;
  private SyncOrchestrator second;

  @BeforeEach
  void syncBoth() {
    hub.execute(ITEM, "INSERT INTO item VALUES (0, 'first')");
    uri = serve(ALL);
    other = newMember();
    first = calling(uri, "first", member);
    second = calling(uri, "second", other);
    first.synchronize(ALL);
    second.synchronize(ALL);
  }

  @Test
  void editsTakeTurnsThroughARelayWithoutAConflict() {
    TestDatabase phone = newMember();
    SyncOrchestrator relay = SyncOrchestrator.between(phone.provider(), member.provider());
    relay.synchronize(ALL);
    long conflicts = 0;

    for (TestDatabase writer : List.of(phone, other, phone, hub, phone, member, other)) {
      writer.execute("UPDATE item SET v = v || '+'");
      for (SyncOrchestrator link : List.of(relay, first, second, first, relay)) {
        conflicts += link.synchronize(ALL).conflictCount();
      }
    }

    assertThat(conflicts).isZero();
    assertThat(hub.value("SELECT v FROM item")).isEqualTo("first+++++++");
    assertThatReplicas(hub, member, other, phone).haveEqualRows("item");
  }

  @Test
  void editOfAnothersRowIsNoConflictWhileParkedRowsHoldKnowledgeBack() {
    hub.execute("ALTER TABLE item ADD CHECK (id < 100)");
    member.execute("INSERT INTO item VALUES (1, 'first'), (100, 'parked')");
    assertThat(first.synchronize(ALL).parkedRows()).isOne();
    second.synchronize(ALL);
    other.execute("UPDATE item SET v = 'second' WHERE id = 1");

    assertThat(second.synchronize(ALL).conflictCount() + first.synchronize(ALL).conflictCount())
        .isZero();
    assertThat(member.value("SELECT v FROM item WHERE id = 1")).isEqualTo("second");
  }

  @Test
  void meshOfCallersThatAreNotTrustedLosesNoWrite() {
    SyncOrchestrator sideways = SyncOrchestrator.between(member.provider(), other.provider());
    insertItems(other, 1, 3);
    sideways.synchronize(ALL);
    first.synchronize(ALL);
    assertThat(hub.count("item")).isEqualTo(4);
    insertItems(other, 4, 5);

    assertConverged(6);
  }

  @ParameterizedTest(name = "by a new process: {0}")
  @ValueSource(booleans = {false, true})
  void restoredHubGetsBackWhatItLostAndKeepsWhatItGained(boolean newProcess) {
    TestDatabase backup = backUp();
    insertItems(hub, 1, 5);
    insertItems(other, 6, 10);
    second.synchronize(ALL);
    first.synchronize(ALL);
    hub.factory().overwrite(hub, backup);
    insertItems(hub, 11, 25);
    if (newProcess) {
      hub.reopen();
      uri = serve(ALL);
      first = calling(uri, "first", member);
      second = calling(uri, "second", other);
    }

    assertThat(first.synchronize(ALL).conflictCount()).isZero();

    assertThat(hub.count("item")).isEqualTo(26);
    assertConverged(26);
  }

  @Test
  void laterOfTwoLostEditsWinsWhicheverMemberReturnsFirst() {
    TestDatabase backup = backUp();
    hub.execute("UPDATE item SET v = 'earlier'");
    first.synchronize(ALL);
    hub.execute("UPDATE item SET v = 'later'");
    second.synchronize(ALL);
    hub.factory().overwrite(hub, backup);

    assertConverged(1);
    assertThat(hub.value("SELECT v FROM item")).isEqualTo("later");
  }

  @Test
  void memberThatTheRestoredHubHasForgottenComesBackAfterAnotherHasRelayedIt() {
    TestDatabase backup = backUp();
    TestDatabase late = newMember();
    SyncOrchestrator third = calling(uri, "third", late);
    third.synchronize(ALL);
    insertItems(late, 1, 2);
    third.synchronize(ALL);
    first.synchronize(ALL);
    insertItems(late, 3, 3);
    hub.factory().overwrite(hub, backup);

    first.synchronize(ALL);
    third.synchronize(ALL);

    assertConverged(4);
    assertThatReplicas(hub, late).haveEqualRows("item");
  }

  @Test
  void restoredMemberAndACopyOfTheHubBecomeMembersOfTheirOwn() {
    TestDatabase backup = newMember();
    member.factory().overwrite(backup, member);
    insertItems(member, 1, 2);
    first.synchronize(ALL);
    member.factory().overwrite(member, backup);
    insertItems(member, 3, 4);
    other = backUp();
    insertItems(other, 5, 5);
    second = calling(uri, "copy", other);

    assertConverged(6);
  }

  @Test
  void editUnderATickThatARestoredMemberIssuesAgainIsNotReplacedSilently() {
    TestDatabase backup = newMember();
    member.factory().overwrite(backup, member);
    for (int id = 1; id <= 3; id++) {
      insertItems(member, id, id);
      first.synchronize(ALL);
    }
    other.execute("UPDATE item SET v = 'other' WHERE id = 0");
    second.synchronize(ALL);
    member.factory().overwrite(member, backup);
    member.execute("UPDATE item SET v = 'restored' WHERE id = 0");
    member.provider().cleanUp(Duration.ofDays(1)); // Seals it before any peer can tell.

    assertConverged(4);

    assertThat(hub.provider().conflictLog().list())
        .singleElement()
        .extracting(lost -> lost.loser().orElseThrow().get("v"))
        .isEqualTo("restored");
  }

  private TestDatabase backUp() {
    TestDatabase backup = newMember();
    hub.factory().overwrite(backup, hub);
    return backup;
  }

  private void assertConverged(long rows) {
    List.of(first, second, first, second, first).forEach(link -> link.synchronize(ALL));
    assertThat(hub.count("item")).isEqualTo(rows);
    assertThatReplicas(hub, member, other).haveEqualRows("item");
    assertThat(second.synchronize(ALL).sentRows() + first.synchronize(ALL).sentRows()).isZero();
  }
}
