package dev.tidemark.testkit.contract;

import static dev.tidemark.api.Filter.column;
import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.testkit.Capability;
import dev.tidemark.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Members that draw generated keys while they are offline. */
abstract class KeyRangesTopic extends Topic {
  private static final String CITY = "CREATE TABLE city (id {identity_key}, name {text(40)})";
  private static final String OSLO = "INSERT INTO city (name) VALUES ('Oslo')";
  private static final int FIRST_RANGE = 10_000;

  @Test
  void offlineInsertsNeverCollideNorDoLaterOnes() {
    member.factory().assume(Capability.KEY_RANGES);
    TestDatabase other = newMember();
    start(CITY, OSLO);

    for (int round = 0; round < 3; round++) {
      List.of(member, other, hub).forEach(each -> each.execute(OSLO));
      assertThat(syncStar()).isZero();
    }

    assertThat(hub.count("city")).isEqualTo(10);
    assertConverged("city");
  }

  @Test
  void rangeIsToppedUpBeforeItRunsOut() {
    member.factory().assume(Capability.KEY_RANGES);
    TestDatabase other = newMember();
    start(CITY);
    other.execute(OSLO);

    // Together these are more than one range, and the next belongs to the other member.
    for (int round = 0; round < 2; round++) {
      member.fill(
          "INSERT INTO city (name) VALUES (?)", 1, FIRST_RANGE * 3 / 5, i -> List.of("gone"));
      member.execute("DELETE FROM city WHERE name = 'gone'", OSLO);
      sync();
    }
    member.execute(OSLO);
    hub.execute(OSLO);

    assertThat(syncStar()).isZero();
    assertThat(hub.count("city")).isEqualTo(5);
    assertConverged("city");
  }

  @Test
  void memberSharesItsRangeWithItsOwnMembers() {
    member.factory().assume(Capability.KEY_RANGES);
    start(CITY, OSLO);
    TestDatabase phone = newMember();
    between(phone, member).synchronize(ALL);

    for (int round = 0; round < 2; round++) {
      List.of(phone, member, hub).forEach(each -> each.execute(OSLO));
      between(phone, member).synchronize(ALL);
      sync();
      between(phone, member).synchronize(ALL);
    }

    assertThat(hub.count("city")).isEqualTo(7);
    assertThatReplicas(hub, member, phone).haveEqualRows("city");
  }

  @Test
  void filteredMembersDrawNoKeyOfARowThatTheyCannotSee() {
    member.factory().assume(Capability.KEY_RANGES);
    hub.execute(CITY, "INSERT INTO city (name) VALUES ('Bern')");
    Scope scope =
        Scope.builder("oslo").table("city", t -> t.where(column("name").equalTo("Oslo"))).build();
    pair().synchronize(scope);

    member.execute(OSLO);

    assertThat(pair().synchronize(scope).conflictCount()).isZero();
    assertThat(hub.column("SELECT name FROM city ORDER BY id")).containsExactly("Bern", "Oslo");
  }

  @Test
  void rowThatDrewTheKeyOfAnotherTenantsRowIsParkedAndStaysWithItsChildren() {
    Scope own =
        Scope.builder("own")
            .table("city", t -> t.where(column("name").notEqualTo("Secret")))
            .table("street", t -> t.follows("city"))
            .build();
    onBoth(
        CITY,
        "CREATE TABLE street (id {int} PRIMARY KEY, city {int}, FOREIGN KEY (city) REFERENCES city (id))");
    hub.execute("INSERT INTO city (name) VALUES ('Secret')");
    pair().withDirection(SyncDirection.DOWNLOAD).synchronize(own);
    member.execute("INSERT INTO city (name) VALUES ('Bergen')", "INSERT INTO street VALUES (1, 1)");
    Tap tap = new Tap();

    assertThat(over(linkToHub().tap(tap)).synchronize(own).parkedRows()).isEqualTo(2);

    assertThat(pair().synchronize(own).parkedRows()).isEqualTo(2);
    assertThat(tap.values()).doesNotContain("Secret");
    assertThat(hub.column("SELECT name FROM city")).containsExactly("Secret");
    assertThat(member.column("SELECT name FROM city")).containsExactly("Bergen");
    assertThat(member.count("street") - hub.count("street")).isOne();
  }

  @Test
  void withoutRangesTheClashIsParkedAndBothRowsAreKept() {
    assumeFalse(member.factory().has(Capability.KEY_RANGES), "The members keep to key ranges.");
    TestDatabase other = newMember();
    start(CITY, OSLO);
    member.execute("INSERT INTO city (name) VALUES ('Bern')");
    other.execute("INSERT INTO city (name) VALUES ('Riga')");

    sync();
    assertThat(sync(other).parkedRows()).isPositive();

    assertThat(hub.column("SELECT name FROM city ORDER BY id")).containsExactly("Oslo", "Bern");
    assertThat(other.column("SELECT name FROM city ORDER BY id")).containsExactly("Oslo", "Riga");
    assertThat(hub.provider().parkedRows().list())
        .map(parked -> parked.row().orElseThrow().get("name"))
        .containsExactly("Riga");
  }
}
