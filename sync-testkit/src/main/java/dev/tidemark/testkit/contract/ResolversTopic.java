package dev.tidemark.testkit.contract;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Conflict;
import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.Resolution;
import dev.tidemark.api.Row;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.SyncResult;
import dev.tidemark.testkit.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Resolvers that the host writes. */
abstract class ResolversTopic extends Topic {
  private static final ConflictResolver JOIN =
      conflict -> {
        Row local = conflict.local().orElseThrow();
        Row remote = conflict.remote().orElseThrow();
        return Resolution.merged(local.with("v", local.get("v") + "+" + remote.get("v")));
      };

  @BeforeEach
  final void startWithAConflictInEachOfTwoTables() {
    start(
        ITEM, PARENT, "INSERT INTO item VALUES (1, 'old')", "INSERT INTO parent VALUES (1, 'old')");
    hub.execute("UPDATE item SET v = 'hub'", "UPDATE parent SET v = 'hub'");
    member.execute("UPDATE item SET v = 'member'", "UPDATE parent SET v = 'member'");
  }

  @ParameterizedTest
  @EnumSource(names = {"UPLOAD", "DOWNLOAD"})
  void resolverSeesBothRowsOnTheirOwnSidesWhereverItRuns(SyncDirection direction) {
    List<Conflict> seen = new CopyOnWriteArrayList<>();
    ConflictResolver spy =
        conflict -> {
          seen.add(conflict);
          return Resolution.local();
        };

    pair().withDirection(direction).withConflictResolver("item", spy).synchronize(ALL);

    assertThat(seen)
        .isNotEmpty()
        .allSatisfy(conflict -> {
          assertThat(conflict.table()).isEqualToIgnoringCase("item");
          assertThat(conflict.kind()).isEqualTo(ConflictKind.UPDATE_UPDATE);
          assertThat(conflict.key().values()).isEqualTo(row(1));
          assertThat(conflict.local().map(Row::values)).contains(row(1, "member"));
          assertThat(conflict.remote().map(Row::values)).contains(row(1, "hub"));
          assertThat(List.of(conflict.localTime(), conflict.remoteTime()))
              .allMatch(ResolversTopic::isRecent);
        });
    assertThat(sync().conflictCount()).isZero();
    assertThat(hub.rows(ITEMS)).containsExactly(row(1, "member"));
    assertConverged("item", "parent");
  }

  @Test
  void mergedRowReachesBothSidesAndBothOriginalsAreLogged() {
    SyncResult result = pair().withConflictResolver("item", JOIN).synchronize(ALL);

    assertThat(result.table("item").conflicts()).isOne();
    assertThat(member.rows(ITEMS)).containsExactly(row(1, "member+hub"));
    assertThat(hub.provider().conflictLog().list())
        .filteredOn(entry -> entry.table().equalsIgnoreCase("item"))
        .map(entry -> entry.loser().orElseThrow().values())
        .containsExactlyInAnyOrder(row(1, "member"), row(1, "hub"));
    assertConverged("item", "parent");
  }

  @Test
  void mergedRowReachesAThirdReplicaWithoutAnotherConflict() {
    TestDatabase third = newMember();
    between(third, member).synchronize(ALL);
    pair().withConflictResolver(JOIN).synchronize(ALL);

    assertThat(between(third, hub).withConflictResolver(JOIN).synchronize(ALL).conflictCount())
        .isZero();

    assertThat(third.rows(ITEMS)).containsExactly(row(1, "member+hub"));
    assertConverged("item", "parent");
  }

  @Test
  void tablesResolverOverridesTheGeneralOne() {
    pair()
        .withConflictResolver("PARENT", ConflictResolver.remoteWins())
        .withConflictResolver(ConflictResolver.localWins())
        .synchronize(ALL);

    assertThat(hub.value("SELECT v FROM item")).isEqualTo("member");
    assertThat(hub.value("SELECT v FROM parent")).isEqualTo("hub");
    assertConverged("item", "parent");
  }

  @Test
  void resolverForAnUnknownTableIsRefusedByName() {
    assertThatThrownBy(() -> pair().withConflictResolver("nowhere", JOIN).synchronize(ALL))
        .isInstanceOf(SyncException.class)
        .hasMessageContaining("nowhere");
  }

  @Test
  void throwingResolverParksItsRowAndTheRestGoesOn() {
    assertParksUntilMended(
        conflict -> {
          throw new IllegalStateException("undecided");
        },
        "undecided");
  }

  @Test
  void mergeThatChangesTheKeyIsParked() {
    assertParksUntilMended(
        conflict -> Resolution.merged(conflict.local().orElseThrow().with("id", 2L)), "key");
  }

  private void assertParksUntilMended(ConflictResolver broken, String reason) {
    SyncResult result = pair().withConflictResolver("item", broken).synchronize(ALL);

    assertThat(result.table("item").parkedRows()).isPositive();
    assertThat(hub.provider().parkedRows().list())
        .singleElement()
        .satisfies(parked -> assertThat(parked.reason()).contains(reason));
    assertThat(hub.rows(ITEMS)).containsExactly(row(1, "hub"));
    assertThat(member.rows(ITEMS)).containsExactly(row(1, "member"));
    assertThatReplicas(hub, member).haveEqualRows("parent");

    pair().withConflictResolver(ConflictResolver.localWins()).synchronize(ALL);

    assertThat(hub.rows(ITEMS)).containsExactly(row(1, "member"));
    assertConverged("item", "parent");
  }

  /** Close enough to allow for a server's clock, but not for a wrong time zone. */
  private static boolean isRecent(Instant time) {
    return Duration.between(time, Instant.now()).abs().toMinutes() < 14;
  }
}
