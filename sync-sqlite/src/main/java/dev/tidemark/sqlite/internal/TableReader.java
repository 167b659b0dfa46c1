package dev.tidemark.sqlite.internal;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Jdbc;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads one table's definition, but for its foreign keys. */
final class TableReader {
  private static final int FIRST_GENERATED_FLAG = 2;
  private static final int EXPRESSION = -2;

  private final Connection connection;
  private final String name;
  private final String sql;
  private final SqlText text;
  private final Map<String, String> indexSql;
  private final Map<Integer, String> keyByPosition = new TreeMap<>();
  private final List<Index> indexes = new ArrayList<>();
  private final List<UniqueKey> uniques = new ArrayList<>();
  private boolean keyHasIndex;

  TableReader(Connection connection, String name, String sql, Map<String, String> indexSql) {
    this.connection = connection;
    this.name = name;
    this.sql = sql;
    this.text = SqlText.of(sql);
    this.indexSql = indexSql;
  }

  Definition read(List<ForeignKey> foreignKeys) throws SQLException {
    List<SqlText> items = text.items();
    List<Column> columns =
        Jdbc.query(
            connection,
            "select * from pragma_table_xinfo(?, 'main') order by cid",
            rows -> column(rows, items.get(rows.getInt("cid"))),
            name);
    readIndexes();
    List<String> key = List.copyOf(keyByPosition.values());
    boolean keyIsRowid = key.size() == 1 && !keyHasIndex;
    String rowid = keyIsRowid ? key.getFirst() : rowidName(columns);
    if (!rowid.isEmpty()) {
      uniques.add(UniqueKey.of(List.of(rowid), ""));
    }
    boolean drawsKeys =
        keyIsRowid
            && !text.has("constraint", SqliteDdl.GIVEN_KEY)
            && foreignKeys.stream().noneMatch(reference -> reference.columns().equals(key));
    if (drawsKeys) {
      columns.replaceAll(column -> column.name().equals(rowid) ? asIdentity(column) : column);
    }
    TableSchema schema =
        new TableSchema(SqliteSyntax.tableName(name), columns, key, indexes, foreignKeys);
    return new Definition(schema, sql, uniques, rowid, keyIsRowid, Definition.Clause.in(text));
  }

  private static Column asIdentity(Column column) {
    return new Column(column.name(), column.type(), false, Generation.IDENTITY, null);
  }

  private String rowidName(List<Column> columns) {
    return Stream.of("_rowid_", "rowid", "oid")
        .filter(alias -> !text.has("without", "rowid"))
        .filter(alias -> Names.matching(alias, columns, Column::name).isEmpty())
        .findFirst()
        .orElse("");
  }

  private Column column(ResultSet rows, SqlText definition) throws SQLException {
    String column = rows.getString("name");
    int keyPosition = rows.getInt("pk");
    if (keyPosition > 0) {
      keyByPosition.put(keyPosition, column);
    }
    String declared = rows.getString("type");
    boolean untyped =
        declared.isEmpty() || (declared.equalsIgnoreCase("any") && text.has("strict"));
    ColumnType type =
        TypeNames.parse(
            untyped ? TypeNames.UNTYPED : declared, definition.after("collate").firstWord());
    boolean nullable = !rows.getBoolean("notnull") && keyPosition == 0;
    if (rows.getInt("hidden") >= FIRST_GENERATED_FLAG) {
      String formula = definition.after("as").items().getFirst().toString();
      Expression expression = new Expression(formula, Expression.Meaning.NATIVE, null);
      return new Column(column, type, nullable, Generation.COMPUTED, expression);
    }
    Expression fallback =
        Defaults.parse(Column.of(column, type, nullable), rows.getString("dflt_value"));
    return new Column(column, type, nullable, Generation.NONE, fallback);
  }

  private void readIndexes() throws SQLException {
    record Listed(String name, boolean unique, String origin) {}
    for (Listed index :
        Jdbc.query(
            connection,
            "select name, \"unique\", origin from pragma_index_list(?, 'main') order by name",
            rows -> new Listed(rows.getString(1), rows.getBoolean(2), rows.getString(3)),
            name)) {
      readIndex(index.name(), index.unique(), index.origin());
    }
  }

  private void readIndex(String index, boolean unique, String origin) throws SQLException {
    SqlText definition = SqlText.of(indexSql.getOrDefault(index, ""));
    Set<String> descending = new HashSet<>();
    List<UniqueKey.Term> terms =
        Jdbc.query(
            connection,
            "select * from pragma_index_xinfo(?, 'main') where key order by seqno",
            rows -> {
              if (rows.getInt("cid") == EXPRESSION) {
                SqlText term = definition.items().get(rows.getInt("seqno")).unordered();
                return new UniqueKey.Term("", term.toString(), rows.getString("coll"));
              } else if (rows.getBoolean("desc")) {
                descending.add(rows.getString("name"));
              }
              return new UniqueKey.Term(rows.getString("name"), "", rows.getString("coll"));
            },
            index);
    String filter = definition.after("where").toString();
    if (unique) {
      uniques.add(new UniqueKey(terms, filter));
    }
    List<String> columns = terms.stream().map(UniqueKey.Term::column).toList();
    if (origin.equals("pk")) {
      keyHasIndex = true;
    } else if (origin.equals("u")) {
      indexes.add(Index.of("", columns, Index.Kind.UNIQUE_CONSTRAINT));
    } else if (terms.stream().allMatch(term -> term.expression().isEmpty())) {
      Index.Kind kind = unique ? Index.Kind.UNIQUE_INDEX : Index.Kind.PLAIN;
      indexes.add(new Index(index, columns, kind, descending, filter));
    }
  }
}
