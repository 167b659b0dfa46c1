package dev.tidemark.sqlite.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Ddl;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqliteDdlTest {
  private final SqliteFile file = new SqliteFile();
  private final Ddl ddl = file.dialect.ddl();

  @AfterEach
  void close() {
    file.close();
  }

  @ParameterizedTest
  @CsvSource({
    "BOOLEAN,0,0",
    "INTEGER,64,0",
    "DECIMAL,15,2",
    "DECIMAL,16,0",
    "DECIMAL,0,0",
    "REAL,0,0",
    "DOUBLE,0,0",
    "TEXT,0,0",
    "TEXT,9,0",
    "BINARY,0,0",
    "BINARY,9,0",
    "DATE,0,0",
    "TIME,0,0",
    "TIME_WITH_OFFSET,0,3",
    "TIMESTAMP,0,7",
    "TIMESTAMP_WITH_OFFSET,0,9",
    "INSTANT,0,6",
    "UUID,0,0",
    "JSON,0,0",
    "XML,0,0"
  })
  void aCreatedColumnIsReadBackAsTheSameType(ValueKind kind, int size, int scale) {
    create(Column.of("v", ColumnType.of(kind, size, scale), true));
    assertThat(file.describe("t").schema().column("v").type())
        .extracting(ColumnType::kind, ColumnType::size, ColumnType::scale)
        .containsExactly(kind, size, scale);
  }

  @ParameterizedTest
  @CsvSource({
    "DATE,NOW",
    "TIME,NOW",
    "TIME_WITH_OFFSET,NOW",
    "TIMESTAMP,NOW",
    "INSTANT,NOW",
    "UUID,RANDOM_UUID"
  })
  void aDefaultYieldsItsKindAndIsRecognisedAgain(ValueKind kind, Expression.Meaning meaning) {
    create(withDefault(kind, meaning, null));
    file.db.execute("insert into t (id) values (1)");
    Column column = file.describe("t").schema().column("v");
    assertThat(column.expression().meaning()).isEqualTo(meaning);
    assertThat(file.db.value("select v from t")).isInstanceOfAny(Temporal.class, UUID.class);
  }

  @Test
  void aColumnIsAddedToATableThatHasRows() {
    create(Column.of("other", ColumnType.of(ValueKind.TEXT), true));
    file.db.execute("insert into t (id) values (1)");
    TableSchema table = file.describe("t").schema();
    file.db.execute(
        ddl.addColumn(table, withDefault(ValueKind.TEXT, Expression.Meaning.CONSTANT, "it's")));
    assertThat(file.db.value("select v from t")).isEqualTo("it's");
    assertThat(file.describe("t").schema().column("v").expression().constant()).isEqualTo("it's");

    file.db.execute("alter table t drop v");
    file.db.inTransaction(tx ->
        tx.execute(
            ddl.addColumn(table, withDefault(ValueKind.DATE, Expression.Meaning.NOW, null))));
    file.db.execute("insert into t (id) values (2)");
    assertThat(file.db.column("select id from t where v is not null")).containsExactly(2L);
    assertThat(file.db.value("pragma integrity_check")).isEqualTo("ok");
  }

  @Test
  void aKeyThatWasNoIdentityDoesNotBecomeOne() {
    create(Column.of("v", ColumnType.of(ValueKind.TEXT), true));
    TableSchema table = file.describe("t").schema();
    assertThat(file.dialect.hasIntegerKey(table)).isTrue();
    assertThat(table.column("id").generation()).isEqualTo(Generation.NONE);
  }

  private static Column withDefault(ValueKind kind, Expression.Meaning meaning, Object constant) {
    ColumnType type = ColumnType.of(kind, 0, kind.hasFraction() ? 6 : 0);
    return new Column("v", type, false, Generation.NONE, new Expression("", meaning, constant));
  }

  private void create(Column column) {
    List<Column> columns =
        List.of(Column.of("id", ColumnType.of(ValueKind.INTEGER), false), column);
    TableSchema table =
        new TableSchema(TableName.of("t"), columns, List.of("id"), List.of(), List.of());
    file.db.execute(ddl.createTables(List.of(table)));
  }
}
