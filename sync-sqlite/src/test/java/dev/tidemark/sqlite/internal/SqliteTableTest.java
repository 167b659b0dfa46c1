package dev.tidemark.sqlite.internal;

import static dev.tidemark.sqlite.internal.SqliteFile.one;
import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.CycleWriter;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.IndexRange;
import dev.tidemark.engine.dialect.KeyCounter;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.value.Values;
import dev.tidemark.testkit.TestDatabase;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteTableTest {
  private static final UUID ID = UUID.fromString("0a1b2c3d-0000-4000-8000-00000000000f");

  private final SqliteFile file = new SqliteFile();
  private final TestDatabase db = file.db;

  @AfterEach
  void close() {
    file.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          uuid             | '0A1B2C3D-0000-4000-8000-00000000000F' | 0a1b2c3d-0000-4000-8000-00000000000f
          uuid             | x'0a1b2c3d00004000800000000000000f'    | 0a1b2c3d-0000-4000-8000-00000000000f
          guid             | '0a1b2c3d00004000800000000000000f'     | 0a1b2c3d-0000-4000-8000-00000000000f
          uuid             | '0a1B2c3d-0000-4000-8000-00000000000f' | byte[]
          uuid             | 'none'                                 | String
          datetime         | '2024-01-15T10:30'                     | 2024-01-15T10:30
          datetime         | '2024-01-15 10:30:00.000'              | 2024-01-15T10:30
          datetime         | '2024-01-15T10:30:00.120Z'             | 2024-01-15T10:30:00.120
          datetime         | '2024-01-15 10:30:00.12'               | 2024-01-15T10:30:00.120
          datetime         | '2024-01-15 10:30:00.1234567'          | 2024-01-15T10:30:00.123456700
          datetime         | '2024-01-15'                           | 2024-01-15T00:00
          datetime         | unixepoch('2024-01-15 10:30:01')       | 2024-01-15T10:30:01
          datetime         | 1705314601.25                          | 2024-01-15T10:30:01.250
          datetime         | julianday('2024-01-15 10:30:01.007')   | 2024-01-15T10:30:01.007
          datetime         | julianday('2024-01-15 12:00')          | 2024-01-15T12:00
          datetime         | '2024-01-15 10:30:00.12000'            | String
          datetime         | '2024-01-15 10:30:00+02:00'            | String
          datetime         | '2024-02-30 10:30:00'                  | String
          datetime         | 20240115                               | Long
          datetime         | 3600000000                             | Long
          timestamp(0)     | '2024-01-15 10:30:00.5'                | String
          date             | '2024-01-15 00:00:00'                  | 2024-01-15
          date             | unixepoch('2024-01-15') * 1000         | 2024-01-15
          date             | julianday('2024-01-15')                | 2024-01-15
          date             | '2024-01-15 10:30:00'                  | String
          time             | '10:30'                                | 10:30
          timetz           | '10:30:00Z'                            | 10:30Z
          timestamptz      | '2024-01-15T00:30:00+05:45'            | 2024-01-14T18:45Z
          timestamptz      | 1705314601007                          | 2024-01-15T10:30:01.007Z
          datetimeoffset   | '2024-01-15 23:30:00-08:00'            | 2024-01-15T23:30-08:00
          decimal(10,2)    | 1.5                                    | 1.50
          decimal(10,2)    | 1.005                                  | 1.005
          decimal(10,2)    | 0.1 + 0.2                              | Double
          decimal_text     | '1.500'                                | 1.500
          decimal_text     | '1e2'                                  | String
          boolean          | 'true'                                 | true
          boolean          | 2                                      | Long
          float32          | 0.1                                    | 0.1
          int              | 'seven'                                | String
          text             | cast(x'41ff' as text)                  | byte[]
          """)
  void aKeyIsFoundAgainInWhicheverFormItIsStored(String type, String stored, String expected) {
    db.execute(
        "create table t (k " + type + " primary key, v)",
        "insert into t values (" + stored + ", 1)");
    SqlTable table = file.table("t");
    Object[] read = page(table, List.of(), 1).get(0);
    assertThat(expected).isIn(read[0].toString(), read[0].getClass().getSimpleName());

    Object key = Values.asKey(read[0]);
    RowUpdate update = new RowUpdate(new Object[] {key, 1L}, new Object[] {key, 2L});
    file.write(connection -> table.update(connection, List.of(update)));
    assertThat(db.number("select v from t where k = " + stored)).isEqualTo(2);
    file.write(connection -> table.delete(connection, one(key)));
    assertThat(db.count("t")).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          integer             | n
          int                 | iif(n = 150, 'text', n)
          text collate nocase | iif(n = 150, cast(x'41ff' as text), n)
          uuid                | iif(n % 2, randomblob(16), hex(randomblob(16)))
          date                | iif(n % 2, date(n + 2460000.5), n + 2460000.5)
          """)
  void manyKeysFindTheirOwnRows(String type, String key) {
    db.execute(
        "create table t (k " + type + " primary key, v int)",
        "with recursive s(n) as (select 1 union all select n + 1 from s where n < 350)"
            + (" insert into t select " + key + ", n from s"));
    SqlTable table = file.table("t");
    List<Object[]> rows = page(table, List.of(), 1000);
    db.execute("delete from t where v % 7 = 0");
    Object[][] found = new Object[rows.size()][];

    List<Object[]> keys = rows.stream().map(table.key()::pick).toList();
    file.write(c -> table.match(c, List.of("k"), keys, false, (probe, row) -> found[probe] = row));

    assertThat(Arrays.asList(found))
        .hasSize(350)
        .containsExactlyElementsOf(
            rows.stream().map(row -> (Long) row[1] % 7 == 0 ? null : row).toList());
  }

  @Test
  void decimalsAndTimesAreReadAsTheyWereWritten() {
    Random random = new Random(1);
    for (int i = 0; i < 2_000; i++) {
      long units = (random.nextLong() % 1_000_000_000_000_000L) >> random.nextInt(50);
      BigDecimal number = BigDecimal.valueOf(units, random.nextInt(16));
      DecimalForm form =
          new DecimalForm(ColumnType.of(ValueKind.DECIMAL, 15, number.scale()), false);
      assertThat(form.read(number.doubleValue())).isEqualTo(number);

      int nanos = random.nextInt(1_000_000_000) / (i % 2 == 0 ? 1 : 1_000_000) * (i % 3);
      LocalDateTime time =
          LocalDateTime.ofEpochSecond(random.nextInt() * 20L, nanos / 2, ZoneOffset.UTC);
      for (Object text : TimeText.spellings(time, List.of(""))) {
        assertThat(TimeText.parse((String) text).dateTime()).isEqualTo(time);
      }
    }
  }

  private List<Object[]> page(SqlTable table, List<Object> start, int rows) {
    IndexRange range = new IndexRange(table.schema().primaryKey(), start, null);
    return db.jdbc(connection -> table.range(connection, range, rows, Long.MAX_VALUE));
  }

  @Test
  void pagesReachEveryRowOnceThoughTheirKeysAreStoredInMixedForms() {
    db.execute(
        "create table t (day date, n int, primary key (day, n))",
        "insert into t select column1, n from (select 1 n union select 2 union select 3),"
            + " (values ('2024-01-02'), ('2024-01-01'), (unixepoch('2024-01-03')))",
        "insert into t values (unixepoch('2024-01-01'), 4), ('2024-01-03 00:00:00', 5)");
    SqlTable table = file.table("t");
    List<List<Object>> seen = new ArrayList<>();
    List<Object> position = List.of();
    do {
      List<Object[]> page = page(table, position, 1);
      position = page.isEmpty() ? position.subList(0, position.size() - 1) : List.of(page.get(0));
      page.forEach(each -> seen.add(List.of(each)));
    } while (!position.isEmpty() && seen.size() < 20);
    assertThat(seen).hasSize(11).doesNotHaveDuplicates();
  }

  @Test
  void aPageCanEndAtTextThatIsNotUnicode() {
    db.execute(
        "create table t (k text primary key)",
        "insert into t values (cast(x'41ff' as text)), ('B'), (x'00'), (x'01')");
    SqlTable table = file.table("t");
    List<Object[]> all = page(table, List.of(), 9);
    assertThat(page(table, List.of(all.get(0)[0]), 9)).hasSize(3);
    assertThat(page(table, List.of(all.get(2)[0]), 9)).hasSize(1);
  }

  @Test
  void aKeyStoredTwiceIsReported() {
    db.execute(
        "create table t (id uuid primary key)",
        "insert into t values ('%1$s'), (upper('%1$s'))".formatted(ID));
    SqlTable table = file.table("t");
    assertThatThrownBy(
            () -> file.write(c -> table.match(c, List.of("id"), one(ID), true, (i, row) -> {})))
        .rootCause()
        .hasMessageContaining("Table t holds the key [id] = [" + ID + "] twice");
  }

  @Test
  void anUpdateLeavesOtherColumnsInTheirStoredForms() {
    db.execute(
        "create table t (id integer primary key, at datetime, v)",
        "insert into t values (1, 1705314601, 'a'), (2, 1705314601, 'a')");
    SqlTable table = file.table("t");
    List<Object[]> rows = page(table, List.of(), 2);
    Object at = rows.get(0)[1];
    LocalDateTime later = LocalDateTime.of(2025, 1, 1, 0, 0);
    List<RowUpdate> updates =
        List.of(
            new RowUpdate(rows.get(0), new Object[] {1L, at, "b"}),
            new RowUpdate(rows.get(1), new Object[] {2L, later, "a"}));
    file.write(connection -> table.update(connection, updates));
    assertThat(db.rows("select quote(at), v from t order by id"))
        .containsExactly(row("1705314601", "b"), row("'2025-01-01 00:00:00'", "a"));
  }

  @Test
  void aForeignKeyIsWrittenInTheFormOfItsParent() {
    db.execute(
        "create table parent (id uuid primary key)",
        "create table child (id integer primary key, parent uuid references parent)",
        "insert into parent values (upper('" + ID + "'))");
    SqlTable child = file.table("child");
    file.write(connection -> child.insert(connection, one(1L, ID)));
    assertThat(db.count("child join parent on parent.id = parent")).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"replace", "ignore", "rollback", "fail"})
  void aConflictClauseDoesNotSwallowARefusal(String policy) {
    db.execute(
        "create table t (id integer primary key, code unique on conflict " + policy + ")",
        "insert into t values (1, 'a'), (2, 'b')");
    SqlTable table = file.table("t");
    RowUpdate clash = new RowUpdate(new Object[] {2L, "b"}, new Object[] {2L, "a"});
    assertThat(file.refusal(c -> table.insert(c, one(3L, "a")))).isEqualTo(Failure.DUPLICATE);
    assertThat(file.refusal(c -> table.update(c, List.of(clash)))).isEqualTo(Failure.DUPLICATE);
    assertThat(db.rows("select * from t")).containsExactly(row(1, "a"), row(2, "b"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "on delete restrict", "deferrable initially deferred"})
  void aBrokenForeignKeyIsRefusedAtOnce(String clause) {
    db.execute(
        "create table a (id integer primary key)",
        "create table b (id integer primary key, a references a on delete cascade)",
        "create table c (id integer primary key, b references b " + clause + ")",
        "insert into a values (1)",
        "insert into b values (1, 1)",
        "insert into c values (1, 1)");
    SqlTable a = file.table("a");
    SqlTable b = file.table("b");
    SqlTable c = file.table("c");
    RowUpdate orphan = new RowUpdate(new Object[] {1L, 1L}, new Object[] {1L, 9L});
    assertThat(
            List.of(
                file.refusal(connection -> c.insert(connection, one(2L, 9L))),
                file.refusal(connection -> c.update(connection, List.of(orphan))),
                file.refusal(connection -> b.delete(connection, one(1L))),
                file.refusal(connection -> a.delete(connection, one(1L)))))
        .containsOnly(Failure.REFERENCE);
    assertThat(db.rows("select * from a, b, c")).containsExactly(row(1, 1, 1, 1, 1));
  }

  @Test
  void aCycleIsWrittenWholeOrRefused() {
    db.execute(
        "create table a (id integer primary key, b not null references b on delete restrict)",
        "create table b (id integer primary key, a not null references a)");
    SqlTable a = file.table("a");
    SqlTable b = file.table("b");
    CycleWriter cycles = file.dialect.cycleWriter().orElseThrow();
    assertThat(file.refusal(c -> cycles.insert(c, Map.of(a, one(1L, 2L), b, one(2L, 9L)))))
        .isEqualTo(Failure.REFERENCE);
    file.write(c -> cycles.insert(c, Map.of(a, one(1L, 2L), b, one(2L, 1L))));
    assertThat(file.refusal(c -> cycles.delete(c, Map.of(a, one(1L)))))
        .isEqualTo(Failure.REFERENCE);
    assertThat(db.count("a, b")).isOne();
    file.write(c -> cycles.delete(c, Map.of(a, one(1L), b, one(2L))));
    assertThat(db.count("a") + db.count("b")).isZero();
  }

  @Test
  void reservedKeysAreNeverDrawn() {
    db.execute("create table t (id integer primary key autoincrement)", "insert into t values (5)");
    KeyCounter counter = file.table("t").keyCounter().orElseThrow();
    file.write(connection -> assertThat(counter.reserve(connection, 100)).isEqualTo(6));
    assertThat(db.jdbc(counter::peek)).isEqualTo(106);
    assertThat(db.number("insert into t values (null) returning id")).isEqualTo(106);
  }

  @Test
  void rowsAreEstimatedUnlessTheKeysAreFarApart() {
    db.execute("create table t (id integer primary key)", "insert into t values (4), (5), (6)");
    SqlTable table = file.table("t");
    assertThat(db.jdbc(table::estimateRows)).isEqualTo(3);
    db.execute("insert into t values (1000000000)");
    assertThat(db.jdbc(table::estimateRows)).isZero();
  }
}
