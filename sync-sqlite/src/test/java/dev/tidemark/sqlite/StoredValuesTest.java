package dev.tidemark.sqlite;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.testkit.TestDatabase;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoredValuesTest extends Pair {

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "Asia/Kathmandu", "America/Los_Angeles"})
  void datesThatTheDriverStoresAsMillisecondsKeepTheirWallClock(String zone) {
    LocalDateTime at = LocalDateTime.parse("2024-01-15T23:30:01.007");
    TimeZone home = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of(zone)));
    try {
      sqlite.execute("create table t (at datetime(3) primary key, d date, clock time, n int)");
      sqlite.update(
          "insert into t values (?, ?, ?, 1)",
          Timestamp.valueOf(at),
          java.sql.Date.valueOf(at.toLocalDate()),
          java.sql.Time.valueOf("23:30:01"));
      List<Object> stored = sqlite.rows("select at + 0, d + 0, clock + 0 from t").getFirst();
      sync();
      assertThat(hub.rows("select * from t"))
          .containsExactly(row(at, at.toLocalDate(), LocalTime.of(23, 30, 1), 1));

      hub.execute("update t set n = 2");
      sync();
      assertThat(sqlite.rows("select at + 0, d + 0, clock + 0 from t where n = 2"))
          .containsExactly(stored);
      sqlite.execute("delete from t");
      sync();
      assertThat(hub.count("t")).isZero();
    } finally {
      TimeZone.setDefault(home);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          int           | 'many'
          int           | 1.5
          varchar(3)    | 'four'
          text          | x'00ff'
          decimal(5,2)  | 1.005
          decimal(5,2)  | 1000
          boolean       | 2
          date          | 'tomorrow'
          datetime      | '2024-01-15 10:30:00+02:00'
          uuid          | 'none'
          blob          | 'text'
          float32       | 0.1234567890123
          """)
  void aValueOfAnotherTypeIsParkedAtAStrictHubAndReachesAnotherFile(String type, String value) {
    sqlite.execute(
        "create table t (id int primary key, odd " + type + ")",
        "insert into t values (1, " + value + "), (2, null)");
    sync();
    assertThat(hub.column("select id from t")).containsExactly(2L);
    assertThat(hub.provider().parkedRows().list())
        .singleElement()
        .satisfies(parked -> assertThat(parked.reason()).containsIgnoringCase("odd"));

    try (TestDatabase other = SQLITE.create()) {
      assertThat(sync(other, sqlite).parkedRows()).isZero();
      assertThat(other.count("t where odd = " + value)).isOne();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          decimal(30,10) | 12345678901234567890.0123456789 | DECIMAL_TEXT
          double         | cast('NaN' as double)           | NaN
          """)
  void aValueThatSqliteWouldAlterIsParked(String type, String value, String reason) {
    String table = "create table t (id int primary key, v " + type + ")";
    sqlite.execute(table);
    hub.execute(table, "insert into t values (1, " + value + ")");
    sync();
    assertThat(sqlite.count("t")).isZero();
    assertThat(sqlite.provider().parkedRows().list().getFirst().reason()).contains(reason);
  }

  @ParameterizedTest
  @CsvSource({"1700000000000, 2714461234", "1700000000, 253402300799"})
  void aNumberInAnotherUnitThanItsColumnSuggestsIsParked(long usual, long odd) {
    sqlite.execute("create table t (id int primary key, at timestamptz)");
    sqlite.update("insert into t values (1, ?), (2, ?), (3, ?)", usual, usual + 1000, odd);

    sync();

    assertThat(hub.column("select id from t where year(at) = 2023")).containsExactly(1L, 2L);
    assertThat(hub.provider().parkedRows().list())
        .singleElement()
        .extracting(row -> row.key().values())
        .isEqualTo(List.of(3L));
  }

  @Test
  void keysInTwoUnitsStopTheSync() {
    sqlite.execute(
        "create table t (at timestamptz primary key)",
        "insert into t values (1700000000000), (2714461234)");

    assertThatThrownBy(this::sync).hasMessageContaining("Key column at of table t holds both");
  }

  @Test
  void millisecondsInAKeyStopTheSyncInAnotherZoneUntilTheyAreText() {
    TimeZone home = TimeZone.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of("Asia/Tokyo")));
      sqlite.execute("create table t (at datetime primary key, n int)");
      sqlite.update("insert into t values (?, 1)", Timestamp.valueOf("2024-01-15 10:30:00"));
      sync();
      TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of("Europe/Paris")));

      assertThatThrownBy(this::sync)
          .hasMessageContainingAll("Key column at of table t", "Asia/Tokyo");

      TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of("Asia/Tokyo")));
      sqlite.execute("update t set at = datetime(at / 1000, 'unixepoch', '+9 hours')");
      sync();
      TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of("Europe/Paris")));
      sqlite.execute("update t set n = 2");
      sync();
      assertThat(hub.rows("select * from t"))
          .containsExactly(row(LocalDateTime.parse("2024-01-15T10:30"), 2));
    } finally {
      TimeZone.setDefault(home);
    }
  }

  @Test
  void theNoiseOfFloatArithmeticIsNoPartOfADecimal() {
    sqlite.execute(
        "create table t (id int primary key, price decimal(10,2))",
        "insert into t values (1, 0.1 + 0.2)");
    sync();
    assertThat(hub.value("select price from t")).isEqualTo(new BigDecimal("0.30"));
  }

  @Test
  void eachKindHasOneStoredForm() {
    hub.execute(
        """
        create table t (id uuid primary key, yes boolean, price numeric(10,2), wide numeric(20,2),
          d date, clock time(3), at timestamp(6), zoned timestamp(0) with time zone)\
        """,
        """
        insert into t values ('0A1B2C3D-0000-4000-8000-00000000000F', true, 1.5, 1.5, '2024-01-15',
          '10:30:00', '2024-01-15 10:30:00.12', '2024-01-15 10:30:00+05:45')\
        """);
    sync();
    assertThat(
            sqlite.value(
                "select concat_ws(' | ', id, yes, quote(price), quote(wide), d, clock, at, zoned,"
                    + " datetime(zoned)) from t"))
        .isEqualTo(
            "0a1b2c3d-0000-4000-8000-00000000000f | 1 | 1.5 | '1.50' | 2024-01-15 | 10:30:00"
                + " | 2024-01-15 10:30:00.120 | 2024-01-15 10:30:00+05:45 | 2024-01-15 04:45:00");
  }

  @Test
  void upperCaseIdsAreSyncedBothWaysAndKeepTheirCase() {
    sqlite.execute(
        "create table parent (id uuid primary key, v text)",
        "create table child (id int primary key, parent_id uuid references parent)");
    sqlite.fill(
        "insert into parent values (upper(?), 'old')", 1, 5000, i -> List.of(new UUID(-i, i)));
    sync();
    hub.execute("update parent set v = 'new'", "insert into child select 1, max(id) from parent");
    assertThat(sync().parkedRows()).isZero();
    assertThat(sqlite.count("parent where v = 'new' and id = upper(id)")).isEqualTo(5000);
    assertThatReplicas(sqlite, hub).haveEqualRows("parent", "child");
  }
}
