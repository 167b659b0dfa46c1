package dev.tidemark.samples.keyvalue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Conflict;
import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.Filter;
import dev.tidemark.api.Resolution;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MapSyncProviderTest {
  private static final Scope SETTINGS = Scope.allTables("settings");

  private final MapSyncProvider map = new MapSyncProvider();
  @AutoClose private final TestDatabase hub = new H2Databases(H2SyncProvider::of).create();

  @BeforeEach
  void fillTheHub() {
    hub.execute(
        "CREATE TABLE setting (content VARCHAR(99) NOT NULL, name VARCHAR(200) PRIMARY KEY)",
        "INSERT INTO setting VALUES ('first', 'a'), ('first', 'b')");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void twoMapsAndAHubConvergeUnderRandomWritesAndResolvers(long seed) {
    Random random = new Random(seed);
    List<MapSyncProvider> maps = List.of(map, new MapSyncProvider());
    List<ConflictResolver> resolvers =
        List.of(ConflictResolver.remoteWins(), ConflictResolver.localWins(), this::merge);
    for (int step = 0; step < 150; step++) {
      MapSyncProvider one = maps.get(random.nextInt(2));
      String name = "abc".substring(random.nextInt(3)).substring(0, 1);
      switch (random.nextInt(7)) {
        case 0, 1 -> one.put(name, "v" + step);
        case 2 -> one.remove(name);
        case 3 -> hub.execute("MERGE INTO setting VALUES ('v%d', '%s')".formatted(step, name));
        case 4 -> hub.execute("DELETE FROM setting WHERE name = '%s'".formatted(name));
        default ->
            link(one)
                .withDirection(List.of(SyncDirection.values()).get(random.nextInt(3)))
                .withConflictResolver(resolvers.get(random.nextInt(3)))
                .synchronize(SETTINGS);
      }
    }
    for (int round = 0; round < 2; round++) {
      maps.forEach(each -> link(each).synchronize(SETTINGS));
    }

    for (MapSyncProvider each : maps) {
      assertThat(each.values()).isEqualTo(atHub());
      assertThat(link(each).synchronize(SETTINGS).sentRows()).isZero();
    }
  }

  @Test
  void aWriteAfterASyncIsNoConflictAndALoserCanBeReinstated() {
    link(map).synchronize(SETTINGS);
    map.put("a", "second");
    assertThat(link(map).synchronize(SETTINGS).conflictCount()).isZero();

    map.put("a", "mine");
    hub.execute("UPDATE setting SET content = 'theirs' WHERE name = 'a'");
    link(map).withDirection(SyncDirection.DOWNLOAD).synchronize(SETTINGS);
    assertThat(map.values()).containsEntry("a", "theirs");

    map.conflictLog().reinstate(map.conflictLog().list().getFirst().id());
    assertThat(link(map).synchronize(SETTINGS).conflictCount()).isZero();
    assertThat(atHub()).containsEntry("a", "mine");
    assertThat(map.conflictLog().count()).isZero();
  }

  @Test
  void recoversFromTheHubsCleanupAndKeepsItsUnsentWrite() {
    link(map).synchronize(SETTINGS);
    hub.execute("DELETE FROM setting WHERE name = 'a'");
    link(new MapSyncProvider()).synchronize(SETTINGS);
    assertThat(hub.provider().cleanUp(Duration.ZERO).purgedTombstones()).isEqualTo(1);
    map.put("c", "unsent");

    link(map).synchronize(SETTINGS);

    assertThat(map.values()).isEqualTo(Map.of("b", "first", "c", "unsent")).isEqualTo(atHub());
    assertThat(link(map).verify(SETTINGS).isEqual()).isTrue();
  }

  @Test
  void refusesWhatItCannotDo() {
    Scope filtered =
        Scope.builder("a")
            .table("setting", t -> t.where(Filter.column("name").equalTo("a")))
            .build();
    assertThatThrownBy(() -> link(map).synchronize(filtered)).hasMessageContaining("unfiltered");
    assertThatThrownBy(() -> SyncOrchestrator.between(hub.provider(), map).synchronize(SETTINGS))
        .hasMessageContaining("local side");
    assertThat(map.values()).isEmpty();
  }

  private Resolution merge(Conflict conflict) {
    return conflict
        .local()
        .map(row -> Resolution.merged(row.with("content", "merged")))
        .orElse(Resolution.remote());
  }

  private SyncOrchestrator link(MapSyncProvider member) {
    return SyncOrchestrator.between(member, hub.provider());
  }

  private Map<Object, Object> atHub() {
    Map<Object, Object> values = new HashMap<>();
    hub.query("SELECT * FROM setting")
        .forEach(row -> values.put(row.get("name"), row.get("content")));
    return values;
  }
}
