package dev.tidemark.h2;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.NameCase;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.ColumnMapping;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.h2.internal.CaptureTrigger;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads H2's information schema. Its names are written in capitals, which every mode takes. */
final class H2Catalog {
  static final String ON_UPDATE = " on update ";

  private static final Pattern LITERAL =
      Pattern.compile(
          "[-+]?[\\d.]+(E[-+]?\\d+)?|TRUE|FALSE|([A-Z ]+|U&)?'([^']|'')*+'",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern NOW =
      Pattern.compile("(CURRENT_(DATE|TIME|TIMESTAMP)|LOCALTIME|LOCALTIMESTAMP)(\\(\\d\\))?");
  private static final Pattern GENERATED_NAME =
      Pattern.compile("(?i)CONSTRAINT_(INDEX_)?\\p{XDigit}+");

  private final Connection connection;
  private final String defaultSchema;
  private final Map<TableName, Draft> drafts = new LinkedHashMap<>();

  H2Catalog(Connection connection) throws SQLException {
    this.connection = connection;
    this.defaultSchema = connection.getSchema();
  }

  Catalog read() throws SQLException {
    each(
        "SELECT TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_TYPE = 'BASE TABLE'"
            + " AND UPPER(TABLE_SCHEMA) NOT IN ('INFORMATION_SCHEMA', 'PG_CATALOG') ORDER BY 1, 2",
        row -> drafts.put(name(row, 1), new Draft()));
    drafts.keySet().removeIf(name -> name.name().startsWith(H2Ddl.STAGED));
    readColumns();
    Map<List<String>, Key> keys = readKeys();
    readForeignKeys(keys);
    readIndexes();
    readTriggers();
    Map<TableName, Catalog.Table> tables = new LinkedHashMap<>();
    drafts.forEach((name, draft) ->
        tables.put(
            name,
            new Catalog.Table(
                new TableSchema(
                    name, draft.columns, draft.primaryKey, draft.indexes, draft.foreignKeys),
                draft.rewritesRows,
                draft.trackingTriggers)));
    DatabaseMetaData about = connection.getMetaData();
    NameCase nameCase =
        about.storesUpperCaseIdentifiers()
            ? NameCase.UPPER
            : about.storesLowerCaseIdentifiers() ? NameCase.LOWER : NameCase.PRESERVE;
    return new Catalog(defaultSchema, nameCase, tables);
  }

  // Without a table's name, H2 first describes the hundreds of columns of its information schema.
  private void readColumns() throws SQLException {
    for (String name : drafts.keySet().stream().map(TableName::name).distinct().toList()) {
      readColumns(name);
    }
  }

  private void readColumns(String table) throws SQLException {
    eachOfTable(
        "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, DATA_TYPE, DATA_TYPE_SQL(TABLE_SCHEMA, TABLE_NAME, 'TABLE',"
            + " DTD_IDENTIFIER), CHARACTER_MAXIMUM_LENGTH, NUMERIC_PRECISION, NUMERIC_SCALE, DATETIME_PRECISION,"
            + " IS_NULLABLE, IDENTITY_GENERATION, GENERATION_EXPRESSION, COLUMN_DEFAULT, COLUMN_ON_UPDATE,"
            + " DEFAULT_ON_NULL FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_NAME = ? ORDER BY ORDINAL_POSITION",
        (draft, row) -> {
          ColumnType type =
              H2Types.read(
                  row.getString(4),
                  row.getString(5),
                  row.getLong(6),
                  row.getInt(7),
                  row.getInt(8),
                  row.getInt(9));
          Column plain = Column.of(row.getString(3), type, row.getString(10).equals("YES"));
          Column column =
              generated(
                  plain,
                  row.getString(11),
                  row.getString(12),
                  row.getString(13),
                  row.getString(14));
          draft.columns.add(column);
          draft.rewritesRows |= row.getBoolean(15) && !column.generation().isIdentity();
        },
        table);
  }

  private Column generated(
      Column column,
      @Nullable String identity,
      @Nullable String formula,
      @Nullable String fallback,
      @Nullable String onUpdate)
      throws SQLException {
    Generation generation = Generation.NONE;
    Expression expression = null;
    if (formula != null) {
      generation = Generation.COMPUTED;
      expression = new Expression(formula, Expression.Meaning.NATIVE, null);
    } else if (identity != null
        || (fallback != null && fallback.matches("\\(?NEXT VALUE FOR .*\"\\)?"))) {
      generation = "ALWAYS".equals(identity) ? Generation.IDENTITY_ALWAYS : Generation.IDENTITY;
    } else if (fallback != null || onUpdate != null) {
      Expression value = defaultOf(column, Objects.requireNonNullElse(fallback, "NULL"));
      expression =
          onUpdate == null
              ? value
              : new Expression(
                  value.sql() + ON_UPDATE + onUpdate, value.meaning(), value.constant());
    }
    return new Column(column.name(), column.type(), column.nullable(), generation, expression);
  }

  private Expression defaultOf(Column column, String sql) throws SQLException {
    if (LITERAL.matcher(sql).matches() && column.kind() != ValueKind.UNSUPPORTED) {
      ColumnMapping mapping = H2Mapping.of(column);
      String query = "SELECT CAST(" + sql + " AS " + column.type().declaration() + ")";
      try {
        Object constant =
            Jdbc.query(connection, query, row -> requireNonNull(mapping.read(row, 1))).getFirst();
        // Bytes have no equality, so a catalog that held them would never equal itself.
        if (!(constant instanceof byte[])) {
          return new Expression(sql, Expression.Meaning.CONSTANT, constant);
        }
      } catch (SQLDataException e) {
        return new Expression(
            sql, Expression.Meaning.NATIVE, null); // H2 takes a default that it cannot store.
      }
    }
    Expression.Meaning meaning =
        NOW.matcher(sql).matches() && !column.kind().isText()
            ? Expression.Meaning.NOW
            : sql.matches("(RANDOM_)?UUID\\(\\d?\\)")
                ? Expression.Meaning.RANDOM_UUID
                : Expression.Meaning.NATIVE;
    return new Expression(sql, meaning, null);
  }

  private Map<List<String>, Key> readKeys() throws SQLException {
    Map<List<String>, Key> keys = new HashMap<>();
    each(
        "SELECT TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_SCHEMA, CONSTRAINT_NAME, COLUMN_NAME,"
            + " POSITION_IN_UNIQUE_CONSTRAINT FROM INFORMATION_SCHEMA.KEY_COLUMN_USAGE ORDER BY ORDINAL_POSITION",
        row -> {
          Key fresh = new Key(name(row, 1), new ArrayList<>(), new ArrayList<>());
          Key key = keys.computeIfAbsent(List.of(row.getString(3), row.getString(4)), _ -> fresh);
          key.columns().add(row.getString(5));
          key.parentPositions().add(row.getInt(6));
        });
    for (Map.Entry<List<String>, Key> key : keys.entrySet()) {
      correctRenamedColumns(key.getKey(), key.getValue());
    }
    eachOfTable(
        "SELECT TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_SCHEMA, CONSTRAINT_NAME, CONSTRAINT_TYPE"
            + " FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS WHERE CONSTRAINT_TYPE IN ('PRIMARY KEY', 'UNIQUE') ORDER BY 4",
        (draft, row) -> {
          Key key = keys.get(List.of(row.getString(3), row.getString(4)));
          if (key != null && row.getString(5).equals("UNIQUE")) {
            draft.indexes.add(
                Index.of(given(row.getString(4)), key.columns(), Index.Kind.UNIQUE_CONSTRAINT));
          } else if (key != null) {
            draft.primaryKey.addAll(key.columns());
          }
        });
    return keys;
  }

  /**
   * H2 lists a constraint's columns by the names that they had, and its index's by those they have.
   */
  private void correctRenamedColumns(List<String> constraint, Key key) throws SQLException {
    Draft draft = drafts.get(key.table());
    Predicate<String> isStale =
        name ->
            draft != null && draft.columns.stream().noneMatch(column -> column.name().equals(name));
    if (key.columns().stream().anyMatch(isStale)) {
      List<String> indexed =
          Jdbc.query(
              connection,
              "SELECT I.COLUMN_NAME FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS C JOIN INFORMATION_SCHEMA.INDEX_COLUMNS I"
                  + " ON I.INDEX_SCHEMA = C.INDEX_SCHEMA AND I.INDEX_NAME = C.INDEX_NAME"
                  + " WHERE C.CONSTRAINT_SCHEMA = ? AND C.CONSTRAINT_NAME = ? ORDER BY I.ORDINAL_POSITION",
              row -> row.getString(1),
              constraint.toArray());
      Iterator<String> renamed =
          indexed.stream().filter(name -> !key.columns().contains(name)).toList().iterator();
      key.columns()
          .replaceAll(name -> isStale.test(name) && renamed.hasNext() ? renamed.next() : name);
    }
  }

  private void readForeignKeys(Map<List<String>, Key> keys) throws SQLException {
    each(
        "SELECT CONSTRAINT_SCHEMA, CONSTRAINT_NAME, UNIQUE_CONSTRAINT_SCHEMA, UNIQUE_CONSTRAINT_NAME, DELETE_RULE,"
            + " UPDATE_RULE FROM INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS ORDER BY 2",
        row -> {
          Key child = keys.get(List.of(row.getString(1), row.getString(2)));
          Key parent = keys.get(List.of(row.getString(3), row.getString(4)));
          Draft draft = child == null ? null : drafts.get(child.table());
          if (child != null && parent != null && draft != null) {
            List<String> parentColumns =
                child.parentPositions().stream()
                    .map(position -> parent.columns().get(position - 1))
                    .toList();
            draft.foreignKeys.add(
                new ForeignKey(
                    given(row.getString(2)),
                    child.columns(),
                    parent.table(),
                    parentColumns,
                    ForeignKey.Action.fromSql(row.getString(5)),
                    ForeignKey.Action.fromSql(row.getString(6))));
          }
        });
  }

  private void readIndexes() throws SQLException {
    Map<List<String>, Map<String, Boolean>> descendingByColumn = new HashMap<>();
    each(
        "SELECT INDEX_SCHEMA, INDEX_NAME, COLUMN_NAME, ORDERING_SPECIFICATION FROM INFORMATION_SCHEMA.INDEX_COLUMNS"
            + " ORDER BY ORDINAL_POSITION",
        row ->
            descendingByColumn
                .computeIfAbsent(
                    List.of(row.getString(1), row.getString(2)), _ -> new LinkedHashMap<>())
                .put(row.getString(3), "DESC".equals(row.getString(4))));
    eachOfTable(
        "SELECT TABLE_SCHEMA, TABLE_NAME, INDEX_SCHEMA, INDEX_NAME, INDEX_TYPE_NAME FROM INFORMATION_SCHEMA.INDEXES"
            + " WHERE NOT IS_GENERATED AND INDEX_TYPE_NAME IN ('INDEX', 'UNIQUE INDEX') ORDER BY 4",
        (draft, row) -> {
          Map<String, Boolean> columns =
              descendingByColumn.getOrDefault(
                  List.of(row.getString(3), row.getString(4)), Map.of());
          Set<String> descending = columns.keySet().stream().filter(columns::get).collect(toSet());
          Index.Kind kind =
              row.getString(5).equals("INDEX") ? Index.Kind.PLAIN : Index.Kind.UNIQUE_INDEX;
          draft.indexes.add(
              new Index(row.getString(4), List.copyOf(columns.keySet()), kind, descending, ""));
        });
  }

  private void readTriggers() throws SQLException {
    eachOfTable(
        "SELECT EVENT_OBJECT_SCHEMA, EVENT_OBJECT_TABLE, TRIGGER_NAME, JAVA_CLASS FROM INFORMATION_SCHEMA.TRIGGERS",
        (draft, row) -> {
          if (CaptureTrigger.class.getName().equals(row.getString(4))) {
            draft.trackingTriggers.add(row.getString(3));
          } else {
            draft.rewritesRows = true;
          }
        });
  }

  /** Drops a name that H2 made up, since it could make up the same for another constraint. */
  private static String given(String name) {
    return GENERATED_NAME.matcher(name).matches() ? "" : name;
  }

  private TableName name(ResultSet row, int index) throws SQLException {
    String schema = row.getString(index);
    return new TableName(schema.equals(defaultSchema) ? "" : schema, row.getString(index + 1));
  }

  private void each(String sql, RowAction action, Object... parameters) throws SQLException {
    Jdbc.query(
        connection,
        sql,
        row -> {
          action.accept(row);
          return true;
        },
        parameters);
  }

  /** Runs a query whose first two columns name a table. */
  private void eachOfTable(String sql, TableAction action, Object... parameters)
      throws SQLException {
    each(
        sql,
        row -> {
          Draft draft = drafts.get(name(row, 1));
          if (draft != null) {
            action.accept(draft, row);
          }
        },
        parameters);
  }

  private interface RowAction {
    void accept(ResultSet row) throws SQLException;
  }

  private interface TableAction {
    void accept(Draft draft, ResultSet row) throws SQLException;
  }

  private record Key(TableName table, List<String> columns, List<Integer> parentPositions) {}

  private static final class Draft {
    final List<Column> columns = new ArrayList<>();
    final List<String> primaryKey = new ArrayList<>();
    final List<Index> indexes = new ArrayList<>();
    final List<ForeignKey> foreignKeys = new ArrayList<>();
    final Set<String> trackingTriggers = new HashSet<>();
    boolean rewritesRows;
  }
}
