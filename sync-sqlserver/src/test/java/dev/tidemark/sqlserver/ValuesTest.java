package dev.tidemark.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.value.MisfitException;
import dev.tidemark.engine.value.Values;
import dev.tidemark.testkit.sqlserver.SqlServerDatabases;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every type keeps its extreme values, as parameters and through the staging table. */
class ValuesTest extends DialectFixture {
  private static final String UNICODE = "Ω 日本 \uD83D\uDE00 'q' ";

  static Stream<Arguments> types() {
    return Stream.of(
        type("bit", true, false),
        type("tinyint", 0L, 255L),
        type("smallint", -32768L, 32767L),
        type("int", -2147483648L, 2147483647L),
        type("bigint", Long.MIN_VALUE, Long.MAX_VALUE),
        decimals("decimal(38,0)", "9".repeat(38), "-" + "9".repeat(38), "0"),
        decimals("decimal(38,38)", "0." + "9".repeat(38), "-0." + "0".repeat(37) + "1", "0"),
        decimals("numeric(38,10)", "9".repeat(28) + ".0000000001", "1E+5", "0.5"),
        decimals("money", "922337203685477.5807", "-922337203685477.5808", "0.0001"),
        decimals("smallmoney", "214748.3647", "-214748.3648"),
        type("real", Float.MAX_VALUE, Float.MIN_NORMAL, 0.1f),
        type("float", Double.MAX_VALUE, -Double.MIN_NORMAL, 0.1 + 0.2),
        type("char(5)", "é", "", "abcde"),
        type("nchar(5)", "日本", ""),
        type("varchar(5)", "€é ", "", "abcde"),
        type("varchar(8000)", "é".repeat(8000)),
        type("varchar(max)", "é".repeat(9000), ""),
        type("nvarchar(4000)", UNICODE, "", "日".repeat(4000)),
        type("nvarchar(max)", UNICODE.repeat(1000), ""),
        type("text", "é".repeat(9000), ""),
        type("ntext", UNICODE.repeat(1000), ""),
        type("xml", "<a b=\"1\">日本<c/></a>"),
        type("binary(2)", new byte[] {1, 0}),
        type("varbinary(3)", new byte[0], new byte[] {0, -1, 0}),
        type("varbinary(max)", new byte[9000], new byte[0]),
        type("image", new byte[9000], new byte[] {7}),
        type("date", LocalDate.of(1, 1, 1), LocalDate.of(1582, 10, 10), LocalDate.of(9999, 12, 31)),
        type("time(6)", LocalTime.MIDNIGHT, LocalTime.parse("23:59:59.999999")),
        times("smalldatetime", "1900-01-01T00:00", "2079-06-06T23:59"),
        times(
            "datetime",
            "1753-01-01T00:00:00.003",
            "2020-01-01T00:00:00.007",
            "9999-12-31T23:59:59.997"),
        times(
            "datetime2(6)",
            "0001-01-01T00:00",
            "1582-10-10T01:00",
            "2021-03-28T02:30",
            "9999-12-31T23:59:59.999999"),
        type(
            "datetimeoffset(6)",
            OffsetDateTime.parse("0001-01-01T00:00Z"),
            OffsetDateTime.parse("1582-10-10T01:00+05:45"),
            OffsetDateTime.parse("2021-03-28T02:30:00.000001-00:30"),
            OffsetDateTime.parse("9999-12-31T23:59:59.999999+14:00")),
        type("uniqueidentifier", UUID.fromString("00112233-4455-6677-8899-aabbccddeeff")));
  }

  static Stream<Arguments> typesOfTheRealServer() {
    return Stream.of(
        type("time(7)", LocalTime.parse("23:59:59.9999999")),
        times("datetime2(7)", "9999-12-31T23:59:59.9999999"),
        type("datetimeoffset(7)", OffsetDateTime.parse("2020-01-01T00:00:00.0000001+05:45")),
        type("nvarchar(9)", "a\0b", "\uD83D"),
        type("hierarchyid", "/", "/1/-2.5/"),
        type("geography", HexFormat.of().parseHex("E6100000010C000000000000F03F0000000000000040")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("types")
  void valuesComeBackExactly(String type, List<Object> values) throws MisfitException {
    database.execute("create table t (id int primary key, v " + type + " null)");
    SqlTable table = table("t");
    ColumnMapping mapping = table.all().mappings().get(1);
    for (Object value : values) {
      assertThat(Values.same(mapping.fit(value), value)).as("%s fits", value).isTrue();
    }
    for (int count : new int[] {values.size() + 1, 40}) {
      List<Object[]> rows = rows(count, values, 0);
      List<Object[]> changed = rows(count, values, 1);
      List<Object[]> keys = rows.stream().map(table.key()::pick).toList();
      write(connection -> {
        table.insert(connection, rows);
        assertHolds(connection, table, keys, rows);
        table.update(
            connection,
            IntStream.range(0, count)
                .mapToObj(i -> new RowUpdate(rows.get(i), changed.get(i)))
                .toList());
        assertHolds(connection, table, keys, changed);
        table.delete(connection, keys);
        assertThat(table.isEmpty(connection)).isTrue();
      });
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("typesOfTheRealServer")
  void valuesThatOnlySqlServerHoldsComeBackExactly(String type, List<Object> values)
      throws MisfitException {
    SqlServerDatabases.assumeRealServer("lacks this type, the seventh digit and NUL characters");
    valuesComeBackExactly(type, values);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("types")
  void everyChangeOfAValueIsLoggedAndNothingElse(String type, List<Object> values) {
    database.execute("create table t (id int primary key, v " + type + " null, same int)");
    SqlTable table = DIALECT.table(described("t").schema().project(List.of("id", "v")));
    List<Object[]> rows = rows(values.size() + 1, values, 0);
    List<Object[]> changed = rows(rows.size(), values, 1);
    write(connection -> table.insert(connection, rows));
    track("t", List.of(), Set.of());

    database.execute("update t set same = same");
    assertThat(database.count("tidemark.log_t_7")).isZero();

    write(connection ->
        table.update(
            connection,
            IntStream.range(0, rows.size())
                .mapToObj(i -> new RowUpdate(rows.get(i), changed.get(i)))
                .toList()));
    assertThat(database.count("tidemark.log_t_7")).isEqualTo(rows.size());
  }

  private static void assertHolds(
      Connection connection, SqlTable table, List<Object[]> keys, List<Object[]> rows)
      throws SQLException {
    Object[][] found = new Object[rows.size()][];
    table.match(connection, List.of("id"), keys, false, (probe, row) -> found[probe] = row);
    for (int i = 0; i < found.length; i++) {
      assertThat(Values.same(found[i][1], rows.get(i)[1]))
          .as("%s is %s", found[i][1], rows.get(i)[1])
          .isTrue();
    }
  }

  /** Returns rows that go round the values and NULL. */
  private static List<Object[]> rows(int count, List<Object> values, int shift) {
    List<@Nullable Object> cycle = new ArrayList<>(values);
    cycle.add(null);
    return IntStream.range(0, count)
        .mapToObj(i -> new Object[] {(long) i, cycle.get((i + shift) % cycle.size())})
        .toList();
  }

  private static Arguments type(String type, Object... values) {
    return Arguments.of(type, List.of(values));
  }

  private static Arguments decimals(String type, String... values) {
    return type(type, Stream.of(values).map(BigDecimal::new).toArray());
  }

  private static Arguments times(String type, String... values) {
    return type(type, Stream.of(values).map(LocalDateTime::parse).toArray());
  }
}
