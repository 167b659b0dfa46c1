package dev.tidemark.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tidemark.api.schema.Column;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.dialect.IndexRange;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Transactions.Access;
import dev.tidemark.engine.value.MisfitException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ValuesTest extends DialectFixture {
  private static final int ROWS = 40;

  @TestFactory
  Stream<DynamicTest> everyWayOfWritingKeepsEveryValue() {
    database.execute(Samples.USER_TYPES);
    return Samples.all().map(type -> dynamicTest(type.toString(), () -> roundTrip(type)));
  }

  private void roundTrip(Samples type) throws MisfitException {
    database.execute(
        "DROP TABLE IF EXISTS source, target",
        "CREATE TABLE source (id int PRIMARY KEY, v " + type + ")",
        "CREATE TABLE target (LIKE source INCLUDING ALL)");
    List<String> literals = Stream.concat(type.literals(), Stream.of("NULL")).toList();
    for (int id = 0; id < ROWS; id++) {
      database.execute(
          "INSERT INTO source VALUES (" + id + ", " + literals.get(id % literals.size()) + ")");
    }
    List<Object[]> rows = readRepeatedly(table("source"), "id");
    SqlTable target = table("target");
    for (Object[] row : rows) {
      if (row[1] != null) {
        assertThat(target.all().mappings().get(1).fit(row[1])).isEqualTo(row[1]);
      }
    }

    write(connection -> target.insert(connection, rows));
    assertCopied();

    database.execute("DELETE FROM target");
    for (int i = 0; i < ROWS; i += 10) {
      List<Object[]> few = rows.subList(i, i + 10);
      write(connection -> target.insert(connection, few));
    }
    assertCopied();

    database.execute("UPDATE target SET v = NULL");
    List<RowUpdate> updates =
        rows.stream().map(row -> new RowUpdate(new Object[] {row[0], null}, row)).toList();
    write(connection -> target.update(connection, updates));
    assertCopied();
  }

  private void assertCopied() {
    assertThat(database.column("SELECT t::text FROM target t ORDER BY id"))
        .isEqualTo(database.column("SELECT t::text FROM source t ORDER BY id"));
  }

  /** The driver changes from text to binary on the sixth run, and sessions differ in settings. */
  private List<Object[]> readRepeatedly(SqlTable table, String key) {
    IndexRange everything = new IndexRange(List.of(key), List.of(), null);
    return in(
        Access.SNAPSHOT,
        connection -> {
          List<Object[]> first = table.range(connection, everything, 100, Long.MAX_VALUE);
          try (var statement = connection.createStatement()) {
            statement.execute(
                "SET LOCAL timezone = 'Asia/Kathmandu'; SET LOCAL intervalstyle = sql_standard;"
                    + " SET LOCAL bytea_output = escape");
          }
          for (int run = 0; run < 7; run++) {
            assertThat(table.range(connection, everything, 100, Long.MAX_VALUE).toArray())
                .isEqualTo(first.toArray());
          }
          return first;
        });
  }

  @TestFactory
  Stream<DynamicTest> everyOrderedTypeCanBeAKey() {
    database.execute(Samples.USER_TYPES);
    return Samples.all()
        .filter(Samples::keyable)
        .map(type -> dynamicTest(type.toString(), () -> useAsKey(type)));
  }

  private void useAsKey(Samples type) {
    database.execute(
        "DROP TABLE IF EXISTS t", "CREATE TABLE t (k " + type + " PRIMARY KEY, v int)");
    type.literals().forEach(key -> database.execute("INSERT INTO t VALUES (" + key + ", 0)"));
    SqlTable table = table("t");
    List<Object[]> rows = readRepeatedly(table, "k");
    List<Object[]> keys = rows.stream().map(table.key()::pick).toList();
    write(connection -> {
      IndexRange rest = new IndexRange(List.of("k"), Arrays.asList(keys.get(0)), null);
      assertThat(table.range(connection, rest, 100, Long.MAX_VALUE)).hasSize(rows.size() - 1);
      Object[] found = new Object[rows.size()];
      table.match(connection, List.of("k"), keys, true, (probe, row) -> found[probe] = row);
      assertThat(found).isEqualTo(rows.toArray());
      table.update(
          connection,
          rows.stream().map(row -> new RowUpdate(row, new Object[] {row[0], 1L})).toList());
    });
    assertThat(database.number("SELECT sum(v) FROM t")).isEqualTo(type.values().size());
    write(connection -> table.delete(connection, keys));
    assertThat(database.count("t")).isZero();
  }

  @Test
  void copiesDecimalsOfEveryShape() throws MisfitException {
    database.execute("CREATE TABLE t (id int PRIMARY KEY, v numeric)");
    SqlTable table = table("t");
    Random random = new Random(1);
    List<Object[]> rows = new ArrayList<>();
    for (long id = 0; id < 5000; id++) {
      BigDecimal number =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64))
              .multiply(BigDecimal.TEN.pow(random.nextInt(25)))
              .scaleByPowerOfTen(random.nextInt(80) - 60);
      rows.add(new Object[] {id, table.all().mappings().get(1).fit(number)});
    }
    write(connection -> table.insert(connection, rows));
    assertThat(database.column("SELECT v::text FROM t ORDER BY id"))
        .isEqualTo(rows.stream().map(row -> ((BigDecimal) row[1]).toPlainString()).toList());
  }

  @Test
  void spellsJsonAsJsonbDoes() throws MisfitException {
    ColumnMapping jsonb = mappingOf("jsonb");
    for (String json :
        List.of(
            " {\"é\":1,\"zz\":{\"b\":[ ],\"a\":{}},\"z\":null,\"\":true} ",
            "[-0, -0.0, 0e5, 1.0E+2, 1.25e1, 1e-3, 12345678901234567890123, 0.10]",
            "\"\\u00e9\\/\\b\\u001f\\u007f\\ud83c\\udf0a\\\\\\\"\"")) {
      assertThat(jsonb.fit(json)).isEqualTo(database.value("SELECT ?::jsonb::text", json));
    }
  }

  @Test
  void refusesWhatItCannotHoldExactly() {
    assertRefused("text", "a\0b", "U+0000");
    assertRefused("text", "\ud83c", "surrogate");
    assertRefused("jsonb", "{\"a\":1,\"a\":2}", "repeats a key");
    assertRefused("jsonb", "\"\\u0000\"", "U+0000");
    assertRefused("jsonb", "{a}", "not valid JSON");
    assertRefused("jsonb", "1 2", "not one JSON value");
    assertRefused("numeric", new BigDecimal("1e131072"), "before the point");
    assertRefused("numeric", new BigDecimal("1e-16384"), "after the point");
    assertRefused("numeric(5,2)", Double.POSITIVE_INFINITY, "finite");
    assertRefused("money", Double.NaN, "finite");
    assertRefused("date", LocalDate.of(-4713, 11, 23), "out of range");
    assertRefused("timestamp", LocalDateTime.of(294_277, 1, 1, 0, 0), "out of range");
    assertRefused("timetz", OffsetTime.parse("10:00+16:00"), "out of range");
  }

  private void assertRefused(String type, Object value, String reason) {
    ColumnMapping mapping = mappingOf(type);
    assertThatThrownBy(() -> mapping.fit(value))
        .isInstanceOf(MisfitException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void blamesTheRowForTextThatItsTypeCannotRead() {
    database.execute(Samples.USER_TYPES);
    for (List<String> bad :
        List.of(
            List.of("mood", "happy"),
            List.of("code", "bad"),
            List.of("varchar(2)[]", "{abc}"),
            List.of("bit(3)", "1010"),
            List.of("tsvector", "'open"),
            List.of("json", "{"),
            List.of("xml", "<a>"))) {
      mappingOf(bad.get(0));
      SqlTable table = table("t");
      for (int count : new int[] {1, ROWS}) {
        List<Object[]> rows = rows(1, count, id -> new Object[] {bad.get(1)});
        assertThatThrownBy(() -> write(connection -> table.insert(connection, rows)), "%s", bad)
            .cause()
            .matches(e -> dialect.transactions().classify((SQLException) e).blamesRows());
      }
    }
  }

  private ColumnMapping mappingOf(String type) {
    database.execute("DROP TABLE IF EXISTS t", "CREATE TABLE t (v " + type + ")");
    Column column = schema("t").column("v");
    return dialect.mapping(column);
  }
}
