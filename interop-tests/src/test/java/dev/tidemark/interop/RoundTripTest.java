package dev.tidemark.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.ParkedRow;
import dev.tidemark.api.RowDifference;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.Verification;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.TestDatabase;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.sessions.JqwikSession;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every type of each product goes to a table created in each product, and from there to a second
 * database of the first. Each leg runs in another time zone, and so does each session.
 */
class RoundTripTest {
  private static final Scope ALL = Scope.allTables("all");

  private final TimeZone home = TimeZone.getDefault();
  private final SoftAssertions softly = new SoftAssertions();

  static Stream<Arguments> pairs() {
    return Stream.of(Product.values())
        .flatMap(from -> Stream.of(Product.values()).map(via -> Arguments.of(from, via)));
  }

  @AfterEach
  void comeHome() {
    TimeZone.setDefault(home);
  }

  @ParameterizedTest(name = "{0} by way of {1}")
  @MethodSource("pairs")
  void aValueComesBackExactOrIsRefusedByName(Product from, Product via) {
    roundTrip(from, via, 1, 20);
  }

  @Tag("long")
  @ParameterizedTest(name = "{0} by way of {1}")
  @MethodSource("pairs")
  void manyValuesComeBackExactOrAreRefusedByName(Product from, Product via) {
    roundTrip(from, via, 2, 1000);
  }

  @Test
  void aTypeThatAProductLacksIsRefusedByName() {
    try (TestDatabase sqlServer = Product.SQL_SERVER.create();
        TestDatabase sqlite = Product.SQLITE.create()) {
      sqlite.execute("CREATE TABLE shift (id INT PRIMARY KEY, starts TIMETZ)");
      assertThatThrownBy(() -> sync(sqlServer.provider(), sqlite.provider(), "UTC"))
          .isInstanceOf(SyncException.class)
          .hasMessageContainingAll("shift", "starts");
    }
  }

  @Test
  void jsonInAnotherSpellingIsNoDifferenceButOtherJsonIs() {
    try (TestDatabase postgres = Product.POSTGRES.create();
        TestDatabase h2 = Product.H2.create()) {
      postgres.execute("CREATE TABLE t (id int PRIMARY KEY, v jsonb)");
      h2.execute(
          "CREATE TABLE t (id INT PRIMARY KEY, v JSON)",
          "INSERT INTO t VALUES (1, JSON '{\"bb\":1e1,\"a\":[\"\\u00e9\",2]}')");
      SyncOrchestrator pair = SyncOrchestrator.between(h2.provider(), postgres.provider());
      pair.synchronize(ALL);
      assertThat(pair.verify(ALL).differences()).isEmpty();

      postgres
          .factory()
          .withoutTriggers(postgres, "t", "UPDATE t SET v = jsonb_set(v, '{a}', '[2, \"é\"]')");

      assertThat(pair.verify(ALL).differences()).hasSize(1);
    }
  }

  private void roundTrip(Product from, Product via, long seed, int count) {
    try (TestDatabase origin = from.create();
        TestDatabase middle = via.create();
        TestDatabase back = from.create();
        SyncProvider atOrigin = from.provider(origin, "Asia/Kathmandu");
        SyncProvider atMiddle = via.provider(middle, "America/New_York");
        SyncProvider atBack = from.provider(back, "Pacific/Apia")) {
      List<NativeType> types =
          NativeType.of(from).stream().filter(type -> Losses.hasTypeFor(via, type)).toList();
      Random random = new Random(seed);
      List<Map<Object, Object>> written = new ArrayList<>();
      for (int i = 0; i < types.size(); i++) {
        String ddl = "CREATE TABLE t%d (id {int} PRIMARY KEY, payload %s, note {int})";
        origin.execute(ddl.formatted(i, types.get(i).sql()));
        back.execute(ddl.formatted(i, types.get(i).sql()));
        fill(origin, i, types.get(i), random, count);
        written.add(payloads(origin, i));
      }

      sync(atMiddle, atOrigin, "America/New_York");
      sync(atBack, atMiddle, "Pacific/Apia");
      List<ParkedRow> parked = atMiddle.parkedRows().list();
      softly.assertThat(atBack.parkedRows().list()).as("rows refused on the way back").isEmpty();
      for (int i = 0; i < types.size(); i++) {
        compare(
            types.get(i), i, written.get(i), payloads(middle, i), payloads(back, i), parked, via);
        middle.execute("UPDATE t" + i + " SET note = 1");
      }

      sync(atMiddle, atOrigin, "Australia/Lord_Howe");
      for (int i = 0; i < types.size(); i++) {
        softly
            .assertThat(payloads(origin, i))
            .as("%s after an edit of another column", types.get(i).sql())
            .isEqualTo(written.get(i));
        softly
            .assertThat(origin.count("t" + i + " WHERE note = 1"))
            .isEqualTo(middle.count("t" + i));
      }
      sync(atBack, atMiddle, "UTC");
      for (SyncProvider end : List.of(atOrigin, atBack)) {
        Verification verification = SyncOrchestrator.between(atMiddle, end).verify(ALL);
        softly
            .assertThat(verification.differences())
            .as("differences other than parked rows")
            .filteredOn(difference -> difference.kind() != RowDifference.Kind.ONLY_REMOTE)
            .map(difference -> describe(difference, types, written))
            .isEmpty();
        softly
            .assertThat(verification.differences())
            .filteredOn(difference -> difference.kind() == RowDifference.Kind.ONLY_REMOTE)
            .hasSize(end.equals(atOrigin) ? parked.size() : 0);
      }
      softly.assertAll();
    }
  }

  private static String describe(
      RowDifference difference, List<NativeType> types, List<Map<Object, Object>> written) {
    int table = Integer.parseInt(difference.table().substring(1));
    return "%s: %.80s"
        .formatted(
            types.get(table).sql(), written.get(table).get(difference.key().values().get(0)));
  }

  private static void fill(
      TestDatabase origin, int table, NativeType type, Random random, int count) {
    List<Object> values = new ArrayList<>();
    JqwikSession.run(() -> values.addAll(type.draw(random, count)));

    origin.execute("INSERT INTO t" + table + " (id) VALUES (-1)");
    origin.fill(
        "INSERT INTO t%d (id, payload) VALUES (?, %s)".formatted(table, type.parameter()),
        0,
        values.size() - 1,
        id -> List.of(id, values.get(id)));
  }

  private void sync(SyncProvider local, SyncProvider remote, String zone) {
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of(zone)));
    assertThat(SyncOrchestrator.between(local, remote).synchronize(ALL).conflictCount()).isZero();
    comeHome();
  }

  private static Map<Object, Object> payloads(TestDatabase database, int table) {
    Map<Object, Object> byId = new TreeMap<>();
    for (List<Object> row : database.rows("SELECT id, payload FROM t" + table)) {
      Object value = row.get(1);
      byId.put(row.get(0), value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
    }
    return byId;
  }

  private void compare(
      NativeType type,
      int table,
      Map<Object, Object> written,
      Map<Object, Object> between,
      Map<Object, Object> returned,
      List<ParkedRow> parked,
      Product via) {
    written.forEach((id, value) -> {
      String what = "%s, row %s: %.80s".formatted(type.sql(), id, value);
      Optional<String> refusal =
          parked.stream()
              .filter(row -> row.table().equalsIgnoreCase("t" + table))
              .filter(row -> row.key().values().equals(List.of(id)))
              .map(ParkedRow::reason)
              .findAny();
      softly.assertThat(returned.containsKey(id)).as(what).isEqualTo(refusal.isEmpty());
      if (refusal.isPresent()) {
        softly.assertThat(refusal.get()).as(what).containsIgnoringCase("payload");
        softly
            .assertThat(Losses.mayRefuse(via, type, value))
            .as("%s %s", what, refusal.get())
            .isTrue();
      } else {
        Object exact = returned.get(id);
        softly.assertThat(Losses.allowed(via, value)).as(what + " returned").contains(exact);
        if (value instanceof Temporal
            && Losses.canBeSeen(via, value)
            && between.get(id) instanceof Temporal there) {
          // A shift of zone that is undone on the way back shows only here.
          softly.assertThat(Losses.allowed(via, value)).as(what + " on the way").contains(there);
        }
      }
    });
  }
}
