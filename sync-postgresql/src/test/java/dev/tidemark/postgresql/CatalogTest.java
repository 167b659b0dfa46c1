package dev.tidemark.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.Expression.Meaning;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest extends DialectFixture {
  @Test
  void aTableCreatedFromItsDescriptionHasThatDescription() {
    database.execute(Samples.USER_TYPES);
    database.execute(
        "CREATE SCHEMA \"Other\"",
        "CREATE TYPE \"Other\".\"A (1) as enum \" AS ENUM ('x')",
        "CREATE TABLE \"Other\".p (a int, b text, PRIMARY KEY (b, a))",
        """
        CREATE TABLE t (id serial PRIMARY KEY, n bigint GENERATED ALWAYS AS IDENTITY,
          a int DEFAULT -1, b text NOT NULL DEFAULT 'it''s', m mood DEFAULT 'sad',
          odd "Other"."A (1) as enum ", twice int GENERATED ALWAYS AS (a * 2) STORED,
          CONSTRAINT one UNIQUE (a, n), CONSTRAINT up FOREIGN KEY (b, a) REFERENCES "Other".p (b, a)
            ON DELETE CASCADE ON UPDATE RESTRICT)
        """,
        "CREATE UNIQUE INDEX part ON t (b DESC, a) INCLUDE (m) WHERE a > 0");
    AtomicInteger count = new AtomicInteger();
    Samples.all()
        .forEach(
            type -> database.execute("ALTER TABLE t ADD c" + count.getAndIncrement() + " " + type));
    var before = database.jdbc(dialect::readCatalog);

    database.execute(
        "DROP TABLE t",
        "DROP SCHEMA \"Other\" CASCADE",
        "DROP TYPE mood, short_code, code, moment");
    database.execute(
        dialect
            .ddl()
            .createTables(
                before.tables().values().stream()
                    .map(table -> table.schema())
                    .filter(table -> !dialect.ddl().isTracking(table.name()))
                    .toList()));

    assertThat(database.jdbc(dialect::readCatalog)).isEqualTo(before);
    assertThat(schema("t").indexes()).hasSize(2);
    assertThat(schema("t").foreignKeys().get(0).parentColumns()).containsExactly("b", "a");
    assertThat(schema("t").column("m").type().declaration()).contains("'it''s ok'");
  }

  @Test
  void tellsWhatDefaultsMean() {
    database.execute(
        "CREATE FUNCTION mine() RETURNS int LANGUAGE sql AS 'SELECT 1'",
        "CREATE DOMAIN rank AS int NOT NULL DEFAULT 4",
        """
        CREATE TABLE t (a int DEFAULT -1, b varchar(9) DEFAULT 'a''::b', c numeric DEFAULT 4.99,
          d boolean DEFAULT true, e date DEFAULT '2020-02-29', f rank, g timestamp DEFAULT now(),
          h date DEFAULT current_date, i uuid DEFAULT gen_random_uuid(), j int DEFAULT 1 + 1,
          k int DEFAULT mine(), l text DEFAULT 'a'::text || 'b'::text)
        """);
    List<Expression> defaults = schema("t").columns().stream().map(Column::expression).toList();

    assertThat(defaults.subList(0, 6))
        .extracting(Expression::constant)
        .containsExactly(-1L, "a'::b", new BigDecimal("4.99"), true, LocalDate.of(2020, 2, 29), 4L);
    assertThat(defaults.subList(6, 12))
        .extracting(Expression::meaning)
        .containsExactly(
            Meaning.NOW,
            Meaning.NOW,
            Meaning.RANDOM_UUID,
            Meaning.NATIVE,
            Meaning.NATIVE,
            Meaning.NATIVE);
    assertThat(defaults.get(9).sql()).isEqualTo("(1 + 1)");
    assertThat(defaults.get(10).sql()).isEmpty();
    assertThat(schema("t").column("f").nullable()).isFalse();
  }

  @ParameterizedTest(name = "beside {0} other tables")
  @ValueSource(ints = {0, 70})
  void theStampMovesWithEachChangeOfTheCatalogAndNothingElse(int others) {
    database.execute(
        IntStream.rangeClosed(0, others)
            .mapToObj("CREATE TABLE other%d (id int)"::formatted)
            .toList());
    Object last = stamp();
    for (String change :
        List.of(
            "CREATE TYPE mood AS ENUM ('a')",
            "CREATE TABLE t (id int PRIMARY KEY, v int, m mood)",
            "ALTER TABLE t RENAME v TO w",
            "ALTER TABLE t ALTER w SET DEFAULT 1",
            "ALTER TABLE t ALTER w SET DEFAULT 2",
            "ALTER TABLE t ADD CONSTRAINT up FOREIGN KEY (w) REFERENCES t",
            "ALTER TABLE t DROP CONSTRAINT up",
            "CREATE UNIQUE INDEX i ON t (w)",
            "DROP INDEX i",
            "CREATE TRIGGER quiet BEFORE UPDATE ON t FOR EACH ROW"
                + " EXECUTE FUNCTION suppress_redundant_updates_trigger()",
            "ALTER TABLE t DISABLE TRIGGER quiet",
            "ALTER TYPE mood ADD VALUE 'b'",
            "ALTER TYPE mood RENAME TO temper",
            "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
            "ALTER TABLE t DROP w",
            "CREATE TABLE u ()",
            "ALTER TABLE u RENAME TO v",
            "DROP TABLE v")) {
      // The driver prepares a statement on the server from its fifth use.
      for (int use = 0; use < 7; use++) {
        database.execute("INSERT INTO other0 VALUES (1)");
        assertThat(stamp()).isEqualTo(last);
      }
      database.execute(change);
      assertThat(stamp()).as(change).isNotEqualTo(last);
      last = stamp();
    }
    database.execute("INSERT INTO t VALUES (1)", "CREATE TEMP TABLE scratch (id int PRIMARY KEY)");
    assertThat(stamp()).isEqualTo(last);
  }

  @Test
  void refusesANameThatTheServerWouldCut() {
    Column column = Column.of("é".repeat(32), ColumnType.of(ValueKind.BOOLEAN), true);
    TableSchema table =
        new TableSchema(TableName.of("t"), List.of(column), List.of(), List.of(), List.of());

    assertThatThrownBy(() -> dialect.ddl().createTables(List.of(table)))
        .hasMessageContaining(column.name());
  }

  private Object stamp() {
    return database.jdbc(dialect::catalogStamp);
  }
}
