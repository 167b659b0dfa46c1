package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.ParkedRows;
import dev.tidemark.api.Row;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.TooManyFailuresException;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows that the receiver cannot take. */
abstract class ParkingTopic extends Topic {
  private static final Scope CHILDREN = scopeOf("child");

  @ParameterizedTest
  @EnumSource(Side.class)
  void rejectedRowIsParkedWithItsReasonAndTheRestGoesThrough(Side strict) {
    startWithACheckAt(strict);
    TestDatabase writer = at(strict.other());
    insertItems(writer, 1, 50);
    writer.execute("UPDATE item SET v = 'bad' WHERE id = 17");

    SyncResult result = sync();

    assertThat(result.parkedRows()).isOne();
    assertThat(result.uploadedRows() + result.downloadedRows()).isEqualTo(49);
    assertThat(at(strict).reopen().parkedRows().list())
        .singleElement()
        .satisfies(parked -> {
          assertThat(parked.table()).isEqualToIgnoringCase("item");
          assertThat(parked.key().values()).isEqualTo(row(17));
          assertThat(parked.row().map(Row::values)).contains(row(17, "bad"));
          assertThat(parked.reason()).containsIgnoringCase("not_bad");
          assertThat(writer.provider().replica().identity()).contains(parked.source());
        });
    assertThat(assertIdle(pair(), ALL).parkedRows()).isOne();
    writer.execute("UPDATE item SET v = 'good' WHERE id = 17");
    sync();
    assertConverged("item");
  }

  @Test
  void exactlyTheRejectedRowsAreParkedWhereverTheyLie() {
    startWithACheckAt(Side.LOCAL);
    insertItems(hub, 1, 300);
    String bad = "id IN (1, 2, 3, 64, 65, 150, 153, 299, 300)";
    hub.execute("UPDATE item SET v = 'bad' WHERE " + bad);

    assertThat(sync().parkedRows()).isEqualTo(9);

    assertThat(member.column("SELECT id FROM item ORDER BY id"))
        .isEqualTo(hub.column("SELECT id FROM item WHERE NOT " + bad + " ORDER BY id"));
    assertIdle(pair(), ALL);
  }

  @Test
  void rowRejectedInAFirstLoadIsParkedToo() {
    hub.execute(ITEM, "INSERT INTO item VALUES (1, 'good'), (2, 'bad'), (3, 'good')");
    member.execute(checkedItem());

    assertThat(sync().parkedRows()).isOne();

    assertThat(member.column("SELECT id FROM item ORDER BY id")).containsExactly(1L, 3L);
    assertThat(hub.count("item")).isEqualTo(3);
    hub.execute("DELETE FROM item WHERE id = 2");
    sync();
    assertConverged("item");
  }

  @Test
  void parkedRowIsAppliedAndPassedOnOnceItsCauseHasGone() {
    TestDatabase third = newMember();
    hub.execute(PARENT, CHILD);
    pair().synchronize(CHILDREN);
    member.execute("INSERT INTO child VALUES (1, 5)");
    assertThat(pair().synchronize(CHILDREN).parkedRows()).isOne();
    between(third, hub).synchronize(CHILDREN);

    hub.execute("INSERT INTO parent VALUES (5, 'at last')");

    assertThat(pair().synchronize(CHILDREN).uploadedRows()).isOne();
    assertThat(between(third, hub).synchronize(CHILDREN).downloadedRows()).isOne();
    assertConverged(CHILDREN, "child");
  }

  @Test
  void deleteThatATableOutsideTheScopeForbidsIsParked() {
    Scope parents = scopeOf("parent");
    hub.execute(
        PARENT, CHILD, "INSERT INTO parent VALUES (1, 'a')", "INSERT INTO child VALUES (1, 1)");
    pair().synchronize(parents);
    member.execute("DELETE FROM parent");

    assertThat(pair().synchronize(parents).parkedRows()).isOne();
    assertThat(hub.provider().parkedRows().list().getFirst().row()).isEmpty();
    hub.execute("DELETE FROM child");

    assertThat(pair().synchronize(parents).uploadedRows()).isOne();
    assertConverged(parents, "parent");
  }

  @Test
  void discardedRowStaysDifferentUntilItIsWrittenAgain() {
    startWithACheckAt(Side.REMOTE);
    member.execute("INSERT INTO item VALUES (1, 'bad')");
    sync();
    ParkedRows parked = hub.provider().parkedRows();

    parked.discard(parked.list().getFirst());

    assertThat(assertIdle(pair(), ALL).parkedRows()).isZero();
    assertThat(hub.count("item")).isZero();
    assertThat(member.count("item")).isOne();
    member.execute("UPDATE item SET v = 'good'");
    assertThat(sync().uploadedRows()).isOne();
    assertConverged("item");
  }

  @ParameterizedTest(name = "{0} into {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{text(20)} | {text(3)} | 'too long'",
        "{decimal(9,4)} | {decimal(9,2)} | 1.2345",
        "{decimal(9,2)} | {decimal(4,2)} | 12345.67",
        "{int} | {int} NOT NULL | NULL"
      })
  void valueThatDoesNotFitIsParkedAndNeverAltered(String wide, String narrow, String value) {
    hub.factory().assume(Capability.ENFORCED_LENGTHS);
    member.execute("CREATE TABLE item (id {int} PRIMARY KEY, amount " + wide + ")");
    start("CREATE TABLE item (id {int} PRIMARY KEY, amount " + narrow + ")");
    member.execute("INSERT INTO item VALUES (1, " + value + ")");

    assertThat(sync().parkedRows()).isOne();

    assertThat(hub.count("item")).isZero();
    assertThat(hub.provider().parkedRows().list().getFirst().reason())
        .containsIgnoringCase("amount");
    member.execute("DELETE FROM item");
    sync();
    assertConverged("item");
  }

  @Test
  void floodOfFailuresStopsThePassWithOneError() {
    startWithACheckAt(Side.REMOTE);
    member.fill("INSERT INTO item VALUES (?, 'bad')", 1, 3000, List::of);

    assertThatThrownBy(this::sync)
        .isInstanceOf(TooManyFailuresException.class)
        .message()
        .containsIgnoringCase("item")
        .containsIgnoringCase("not_bad")
        .hasSizeLessThan(2000);

    assertThat(hub.provider().parkedRows().count()).isLessThanOrEqualTo(1000);
    member.execute("UPDATE item SET v = 'good'");
    assertThat(sync().uploadedRows()).isEqualTo(3000);
    assertConverged("item");
  }

  @Test
  void failureLimitIsTheMostRowsThatMayBeParked() {
    startWithACheckAt(Side.REMOTE);
    member.fill("INSERT INTO item VALUES (?, 'bad')", 1, 5, List::of);

    assertThatThrownBy(() -> pair().withFailureLimit(4).synchronize(ALL))
        .isInstanceOf(TooManyFailuresException.class);
    assertThat(pair().withFailureLimit(5).synchronize(ALL).parkedRows()).isEqualTo(5);

    member.execute("DELETE FROM item");
    sync();
    assertConverged("item");
  }

  private void startWithACheckAt(Side strict) {
    at(strict).execute(checkedItem());
    at(strict.other()).execute(ITEM);
    sync();
  }

  private static String checkedItem() {
    return "CREATE TABLE item (id {int} PRIMARY KEY, v {text(200)},"
        + " CONSTRAINT not_bad CHECK (v <> 'bad'))";
  }
}
