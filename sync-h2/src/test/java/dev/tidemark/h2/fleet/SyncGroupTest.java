package dev.tidemark.h2.fleet;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.Filter;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.engine.group.GroupMember;
import dev.tidemark.engine.group.GroupResult;
import dev.tidemark.engine.group.MemberResult;
import dev.tidemark.engine.group.SyncGroup;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.FaultyLink.Call;
import dev.tidemark.testkit.TestDatabase;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SyncGroupTest extends Fleet {

  @Test
  void oneRunBringsEveryMembersChangesToAllOthers() {
    List<TestDatabase> members = databases(5);
    SyncGroup group = groupOf(members);
    assertThat(group.synchronize(ALL).syncCount()).isEqualTo(5);

    insert(members.get(1), 1, 3, 0);
    members.get(3).execute("DELETE FROM t WHERE id = 0");
    GroupResult result = group.synchronize(ALL);

    assertThat(result.isConverged()).isTrue();
    assertThat(result.members())
        .extracting(member -> member.syncs().size())
        .containsExactly(1, 2, 1, 1, 1);
    assertThat(result.member("M1").uploadedRows()).isEqualTo(3);
    assertThat(hub.column("SELECT id FROM t ORDER BY id")).containsExactly(1L, 2L, 3L);
    assertThatReplicas(everyDatabase()).haveEqualRows("t");
    assertThat(group.synchronize(ALL).syncCount()).isZero();
    assertThat(threadsNamed("tidemark-group")).isEmpty();
  }

  @Test
  void orderDecidesAmongMembersHoweverSlowTheFirstIs() {
    List<TestDatabase> members = databases(4);
    FaultyLink first = FaultyLink.to(members.get(0).provider());
    SyncGroup group = SyncGroup.around(hub.provider()).withMember("slow", first);
    for (int i = 1; i < 4; i++) {
      group = group.withMember("m" + i, members.get(i).provider());
    }
    group.synchronize(ALL);

    for (int round = 1; round <= 2; round++) {
      for (int i = 0; i < 4; i++) {
        members.get(i).update("UPDATE t SET v = ?", 10 * round + i);
      }
      first.before(Call.READ, () -> LockSupport.parkNanos(200_000_000));
      GroupResult result = (round == 1 ? group : group.withMemberWins()).synchronize(ALL);

      assertThat(result.conflictCount()).isEqualTo(3);
      assertThat(hub.number("SELECT v FROM t")).isEqualTo(round == 1 ? 10 : 23);
      assertThatReplicas(everyDatabase()).haveEqualRows("t");
    }
  }

  @Test
  void memberHasItsOwnDirectionAndResolver() {
    List<TestDatabase> members = databases(3);
    groupOf(members).synchronize(ALL);
    insert(members.get(0), 1, 1, 0);
    insert(members.get(1), 2, 2, 0);
    hub.execute("UPDATE t SET v = 1");
    members.get(2).execute("UPDATE t SET v = 2");

    SyncGroup.around(hub.provider())
        .withMember(
            GroupMember.of("up", members.get(0).provider()).withDirection(SyncDirection.UPLOAD))
        .withMember(
            GroupMember.of("down", members.get(1).provider()).withDirection(SyncDirection.DOWNLOAD))
        .withMember(
            GroupMember.of("boss", members.get(2).provider())
                .withConflictResolver(ConflictResolver.localWins()))
        .synchronize(ALL);

    String all = "SELECT * FROM t ORDER BY id";
    assertThat(hub.rows(all)).containsExactly(row(0, 2), row(1, 0));
    assertThat(members.get(0).rows(all)).containsExactly(row(0, 0), row(1, 0));
    assertThat(members.get(1).rows(all)).containsExactly(row(0, 2), row(1, 0), row(2, 0));
  }

  @Test
  void rowMovesBetweenFilteredMembersAndDownATier() {
    insert(hub, 1, 2, 7);
    TestDatabase seven = database();
    TestDatabase below = database();
    TestDatabase eight = database();
    SyncGroup tier = SyncGroup.around(seven.provider()).withMember("below", below.provider());
    SyncGroup group =
        SyncGroup.around(hub.provider())
            .withMember(GroupMember.of("seven", tier).withParameter("v", 7))
            .withMember(GroupMember.of("eight", eight.provider()).withParameter("v", 8));
    assertThat(group.synchronize(BY_TENANT).isConverged()).isTrue();

    hub.execute("UPDATE t SET v = 8 WHERE id = 1");
    insert(below, 3, 3, 7);
    group.synchronize(BY_TENANT);

    assertThat(below.column("SELECT id FROM t ORDER BY id")).containsExactly(2L, 3L);
    assertThat(eight.column("SELECT id FROM t")).containsExactly(1L);
    assertThat(hub.count("t")).isEqualTo(4);
  }

  @Test
  void tierHasItsOwnScopeAndPolicy() {
    hub.execute("CREATE TABLE other (id INT PRIMARY KEY)");
    TestDatabase relay = database();
    TestDatabase leaf = database();
    SyncGroup tier =
        SyncGroup.around(relay.provider()).withMember("leaf", leaf.provider()).withHubWins();
    SyncGroup group =
        SyncGroup.around(hub.provider())
            .withMemberWins()
            .withMember(
                GroupMember.of("relay", tier).withScope(Scope.builder("t").tables("t").build()));
    group.synchronize(ALL);
    hub.execute("UPDATE t SET v = 1");
    relay.execute("UPDATE t SET v = 2");
    leaf.execute("UPDATE t SET v = 3");

    assertThat(group.synchronize(ALL).conflictCount()).isEqualTo(2);

    assertThat(hub.number("SELECT v FROM t")).isEqualTo(2);
    assertThatReplicas(everyDatabase()).haveEqualRows("t");
    assertThat(relay.count("information_schema.tables WHERE table_name = 'OTHER'")).isZero();
  }

  @Test
  void mappingAppliesOnceOnTheWayDownTiers() {
    hub.execute("UPDATE t SET v = 1");
    TestDatabase relay = database();
    TestDatabase leaf = database();
    SyncGroup tier = SyncGroup.around(relay.provider()).withMember("leaf", leaf.provider());
    SyncGroup group = SyncGroup.around(hub.provider()).withMember(GroupMember.of("relay", tier));
    Scope.Builder mapped =
        Scope.builder("s")
            .table(
                "t",
                t ->
                    t.localName("price")
                        .localColumn("v", "cents")
                        .transform("v", v -> (Long) v * 100, cents -> (Long) cents / 100));

    group.synchronize(mapped.build());
    leaf.execute("UPDATE price SET cents = cents + 100");
    group.synchronize(mapped.build());

    assertThat(relay.number("SELECT cents FROM price")).isEqualTo(200);
    assertThat(hub.number("SELECT v FROM t")).isEqualTo(2);
    Scope filtered = mapped.table("t", t -> t.where(Filter.column("v").equalTo(2))).build();
    assertThatThrownBy(() -> group.synchronize(filtered)).hasMessageContaining("withScope");
  }

  @Test
  void failingMemberStopsNoOtherAndWhatItUploadedIsSpread() {
    List<TestDatabase> members = databases(3);
    FaultyLink link = FaultyLink.to(members.get(1).provider());
    SyncGroup group =
        SyncGroup.around(hub.provider())
            .withMember("a", members.get(0).provider())
            .withMember("b", link)
            .withMember("c", members.get(2).provider());
    group.synchronize(ALL);
    insert(members.get(0), 1, 1, 0);
    insert(members.get(1), 2, 2, 0);
    link.failBefore(Call.APPLY);

    GroupResult result = group.synchronize(ALL);

    assertThat(result.isConverged()).isFalse();
    assertThat(result.failures()).extracting(MemberResult::name).containsExactly("b");
    assertThat(result.member("b").failure().orElseThrow()).hasMessage(FaultyLink.MESSAGE);
    assertThat(hub.count("t")).isEqualTo(3);
    assertThatReplicas(hub, members.get(0), members.get(2)).haveEqualRows("t");
    assertThat(group.synchronize(ALL).syncCount()).isOne();
    assertThatReplicas(everyDatabase()).haveEqualRows("t");
  }

  @Test
  void tierThatIsCutOffStillSyncsWithinItself() {
    List<TestDatabase> members = databases(3);
    FaultyLink top = FaultyLink.to(hub.provider());
    SyncGroup group =
        SyncGroup.around(top)
            .withMember(
                GroupMember.of(
                    "relay",
                    SyncGroup.around(members.get(0).provider())
                        .withMember("a", members.get(1).provider())
                        .withMember("b", members.get(2).provider())));
    group.synchronize(ALL);
    insert(members.get(2), 1, 1, 0);
    top.failBefore(Call.STATE);

    assertThat(group.synchronize(ALL).failures())
        .extracting(MemberResult::name)
        .containsExactly("relay");
    assertThat(members.get(1).count("t")).isEqualTo(2);
    assertThat(hub.count("t")).isOne();
  }

  @Test
  void threeTiersConvergeInOneRunWithATableThatOnlyALeafHad() {
    SyncGroup tree = tree(hub, "hub", 3);
    List<TestDatabase> all = everyDatabase();
    all.getLast().execute("CREATE TABLE u (id INT PRIMARY KEY)", "INSERT INTO u VALUES (1)");
    assertThat(tree.synchronize(ALL).isConverged()).isTrue();
    assertThatReplicas(all).haveEqualRows("t", "u");

    IntStream.range(0, all.size()).forEach(i -> insert(all.get(i), i + 1, i + 1, 0));
    GroupResult result = tree.synchronize(ALL);

    assertThat(result.isConverged()).isTrue();
    assertThat(result.members()).allMatch(member -> member.syncs().size() <= 2);
    assertThat(hub.count("t")).isEqualTo(16);
    assertThatReplicas(all).haveEqualRows("t");
    assertThat(tree.synchronize(ALL).syncCount()).isZero();
  }

  @Test
  void whatATriggerWritesDuringTheRunIsSpreadToo() {
    hub.execute("CREATE TABLE audit (id INT PRIMARY KEY)");
    List<TestDatabase> members = databases(3);
    SyncGroup group = groupOf(members).withParallelism(1);
    group.synchronize(ALL);
    members.get(2).execute(hub.factory().auditTrigger("t", "audit"));
    insert(hub, 1, 1, 0);

    assertThat(group.synchronize(ALL).isConverged()).isTrue();

    assertThat(members.get(0).count("audit")).isOne();
    assertThatReplicas(everyDatabase()).haveEqualRows("t", "audit");
  }

  @Test
  void membersLoadInParallelButNoMoreThanAllowed() {
    CountDownLatch together = new CountDownLatch(2);
    Set<Thread> threads = ConcurrentHashMap.newKeySet();

    groupOf(databases(5))
        .withParallelism(2)
        .withSettings(each ->
            each.withProgress(event -> {
              threads.add(Thread.currentThread());
              together.countDown();
              eventually(() -> together.getCount() == 0);
            }))
        .synchronize(ALL);

    assertThat(threads).hasSize(2);
  }

  @Test
  void interruptStopsTheRunAndIsKept() {
    SyncGroup group = groupOf(databases(2));
    Thread caller = Thread.currentThread();

    assertThatThrownBy(() ->
            group
                .withSettings(each -> each.withProgress(event -> caller.interrupt()))
                .synchronize(ALL))
        .isInstanceOf(SyncCancelledException.class);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(threadsNamed("tidemark-group")).isEmpty();
    assertThat(group.synchronize(ALL).isConverged()).isTrue();
  }

  @Test
  void badSettingsFailWhereTheyAreMade() {
    SyncGroup group = groupOf(databases(1));

    assertThatThrownBy(() -> group.withMember("M0", database().provider()))
        .hasMessageContaining("Two members are named M0");
    assertThatThrownBy(() -> group.withMember(GroupMember.of("loop", group)))
        .hasMessageContaining("in the group already");
    assertThatThrownBy(() -> group.withParallelism(0)).isInstanceOf(InvalidSettingException.class);
  }

  private SyncGroup groupOf(List<TestDatabase> members) {
    return SyncGroup.around(hub.provider())
        .withMembers(
            IntStream.range(0, members.size())
                .mapToObj(i -> GroupMember.of("m" + i, members.get(i).provider()))
                .toList());
  }

  private SyncGroup tree(TestDatabase root, String name, int depth) {
    SyncGroup group = SyncGroup.around(root.provider());
    for (int i = 0; depth > 0 && i < 2; i++) {
      group = group.withMember(GroupMember.of(name + i, tree(database(), name + i, depth - 1)));
    }
    return group;
  }
}
