package dev.tidemark.postgresql;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.NameCase;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Catalog;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.postgresql.TriggerFunctions.Event;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Reads all tables with five queries. A partitioned table is one, and its partitions are none. */
final class CatalogReader {
  private static final String TABLES =
      """
      select c.oid, n.nspname, c.relname, c.relkind = 'p',
        c.relhasrules and exists (select from pg_rewrite where ev_class = c.oid offset 0),
        case when c.relkind = 'p'
          then array(select relid::oid from pg_partition_tree(c.oid) order by 1)::text end,
        c.relpersistence = 'u' or c.relkind = 'p' and %s
      from pg_class c join pg_namespace n on n.oid = c.relnamespace
      where c.relkind in ('r', 'p') and not c.relispartition
        and n.nspname !~ '^pg_' and n.nspname <> 'information_schema'
        and has_schema_privilege(n.oid, 'usage')
        and not exists (select from pg_depend
          where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e' offset 0)
      order by n.nspname, c.relname
      """
          .formatted(Partitions.someAreLost("c.oid"));

  private static final String INDEXES =
      """
      select i.indrelid, c.relname, i.indisprimary, i.indisunique,
        exists (select from pg_constraint
          where conrelid = i.indrelid and conindid = i.indexrelid and contype = 'u' offset 0),
        coalesce(pg_get_expr(i.indpred, i.indrelid), ''), k.names, k.descending
      from pg_index i join pg_class c on c.oid = i.indexrelid,
        lateral (
          select array_agg(a.attname::text order by k.n) as names,
            coalesce(array_agg(a.attname::text) filter (where k.option & 1 = 1), '{}') as descending
          from unnest(i.indkey::int2[], i.indoption::int2[]) with ordinality k(number, option, n)
            join pg_attribute a on a.attrelid = i.indrelid and a.attnum = k.number
          where k.n <= i.indnkeyatts) k
      where i.indrelid = any(?::int8[]::oid[]) and i.indisvalid and i.indexprs is null
        and c.relam = (select oid from pg_am where amname = 'btree')
      order by c.relname
      """;

  private static final String FOREIGN_KEYS =
      """
      select f.conrelid, f.conname, n.nspname, p.relname, f.confdeltype, f.confupdtype,
        array(select attname::text from pg_attribute
          where attrelid = f.conrelid and attnum = any(f.conkey)
          order by array_position(f.conkey, attnum)),
        array(select attname::text from pg_attribute
          where attrelid = f.confrelid and attnum = any(f.confkey)
          order by array_position(f.confkey, attnum))
      from pg_constraint f
        join pg_class p on p.oid = f.confrelid join pg_namespace n on n.oid = p.relnamespace
      where f.conrelid = any(?::int8[]::oid[]) and f.contype = 'f' and f.conparentid = 0
      order by f.conname
      """;

  // Enabling a trigger again does not restore its mode, which so tells that it was disabled.
  // A trigger of Tidemark's counts only if it is enabled on every partition. One that is new may
  // lack that for TRUNCATE, since none of its rows is sent before the capture starts again.
  private static final String TRIGGERS =
      """
      with members as (
        select root, member, count(*) over (partition by root) as members
        from unnest(?::int8[]::oid[]) root,
          lateral (select root union select relid::oid from pg_partition_tree(root)) m(member))
      select m.root, t.tgname, p.pronamespace = to_regnamespace('%s')::oid,
        bool_and(case when t.tgparentid <> 0 or t.tgname = 'tidemark_bulk_insert'
          then t.tgenabled <> 'D' else t.tgenabled in ('A', 'R') end) and (count(*) = m.members
          or t.tgname = 'tidemark_truncate' and bool_or(m.member = m.root)),
        bool_or(t.tgenabled in ('O', 'A'))
      from members m join pg_trigger t on t.tgrelid = m.member join pg_proc p on p.oid = t.tgfoid
      where not t.tgisinternal or t.tgparentid <> 0 and t.tgconstraint = 0
      group by 1, 2, 3, m.members
      """
          .formatted(PostgresDdl.SCHEMA);

  private final Connection connection;
  private final String defaultSchema;
  private final Map<TableName, String> partitions = new HashMap<>();
  private final Map<TableName, List<String>> heirs = new HashMap<>();

  CatalogReader(Connection connection) throws SQLException {
    this.connection = connection;
    this.defaultSchema =
        Jdbc.query(connection, "select coalesce(current_schema(), '')", rows -> rows.getString(1))
            .getFirst();
  }

  Catalog read() throws SQLException {
    List<Found> found =
        Jdbc.query(
            connection,
            TABLES,
            rows ->
                new Found(
                    rows.getLong(1),
                    name(rows, 2),
                    rows.getBoolean(4),
                    rows.getBoolean(5),
                    Objects.requireNonNullElse(rows.getString(6), ""),
                    rows.getBoolean(7)));
    long[] ids = found.stream().mapToLong(Found::id).toArray();
    Map<Long, List<Column>> columns = byTable(ColumnReader.QUERY, ids, ColumnReader::read);
    Map<Long, List<AnyIndex>> indexes = byTable(INDEXES, ids, CatalogReader::index);
    Map<Long, List<ForeignKey>> foreignKeys = byTable(FOREIGN_KEYS, ids, this::foreignKey);
    Map<Long, List<Trigger>> triggers = byTable(TRIGGERS, ids, CatalogReader::trigger);
    Map<Long, List<String>> heirsById = Heirs.read(connection);
    Map<TableName, Catalog.Table> tables = new LinkedHashMap<>();
    for (Found table : found) {
      partitions.put(table.name(), table.partitions());
      Optional.ofNullable(heirsById.get(table.id()))
          .ifPresent(some -> heirs.put(table.name(), some));
      List<AnyIndex> all = indexes.getOrDefault(table.id(), List.of());
      TableSchema schema =
          new TableSchema(
              table.name(),
              columns.getOrDefault(table.id(), List.of()),
              all.stream()
                  .filter(AnyIndex::primary)
                  .flatMap(key -> key.index().columns().stream())
                  .toList(),
              all.stream().filter(each -> !each.primary()).map(AnyIndex::index).toList(),
              foreignKeys.getOrDefault(table.id(), List.of()));
      tables.put(table.name(), table(table, schema, triggers.getOrDefault(table.id(), List.of())));
    }
    return new Catalog(defaultSchema, NameCase.LOWER, tables);
  }

  /** Returns the ids of the partitions of each table that {@link #read} found. */
  Map<TableName, String> partitions() {
    return partitions;
  }

  /** Returns the untracked tables that inherit from each of them. */
  Map<TableName, List<String>> heirs() {
    return heirs;
  }

  private static Catalog.Table table(Found table, TableSchema schema, List<Trigger> triggers) {
    Set<String> tracking = new HashSet<>();
    boolean hasHostTriggers = table.hasRules();
    for (Trigger trigger : triggers) {
      if (!trigger.tracking()) {
        hasHostTriggers |= trigger.firesForSync();
      } else if (trigger.everywhere() && CaptureTriggers.NAMES.contains(trigger.name())) {
        tracking.add(trigger.name());
      }
    }
    if (table.partitioned() && !tracking.isEmpty()) {
      tracking.add(Event.BULK_INSERT.trigger()); // Its row trigger does that work too.
    }
    if (table.mayLoseRows()) {
      tracking.remove(Event.TRUNCATE.trigger());
    }
    return new Catalog.Table(schema, hasHostTriggers, Set.copyOf(tracking));
  }

  private <T> Map<Long, List<T>> byTable(String sql, long[] ids, Jdbc.RowReader<T> reader)
      throws SQLException {
    Map<Long, List<T>> byTable = new HashMap<>();
    Jdbc.query(connection, sql, rows -> Map.entry(rows.getLong(1), reader.read(rows)), ids)
        .forEach(row ->
            byTable.computeIfAbsent(row.getKey(), id -> new ArrayList<>()).add(row.getValue()));
    return byTable;
  }

  private static AnyIndex index(ResultSet row) throws SQLException {
    Index.Kind unique = row.getBoolean(5) ? Index.Kind.UNIQUE_CONSTRAINT : Index.Kind.UNIQUE_INDEX;
    return new AnyIndex(
        row.getBoolean(3),
        new Index(
            row.getString(2),
            names(row, 7),
            row.getBoolean(4) ? unique : Index.Kind.PLAIN,
            Set.copyOf(names(row, 8)),
            row.getString(6)));
  }

  private ForeignKey foreignKey(ResultSet row) throws SQLException {
    return new ForeignKey(
        row.getString(2),
        names(row, 7),
        name(row, 3),
        names(row, 8),
        action(row.getString(5)),
        action(row.getString(6)));
  }

  private static ForeignKey.Action action(String code) {
    return switch (code) {
      case "r" -> ForeignKey.Action.RESTRICT;
      case "c" -> ForeignKey.Action.CASCADE;
      case "n" -> ForeignKey.Action.SET_NULL;
      case "d" -> ForeignKey.Action.SET_DEFAULT;
      default -> ForeignKey.Action.NO_ACTION;
    };
  }

  private static Trigger trigger(ResultSet row) throws SQLException {
    return new Trigger(row.getString(2), row.getBoolean(3), row.getBoolean(4), row.getBoolean(5));
  }

  private TableName name(ResultSet row, int index) throws SQLException {
    String schema = row.getString(index);
    return new TableName(schema.equals(defaultSchema) ? "" : schema, row.getString(index + 1));
  }

  private static List<String> names(ResultSet row, int index) throws SQLException {
    return List.of((String[]) row.getArray(index).getArray());
  }

  private record Found(
      long id,
      TableName name,
      boolean partitioned,
      boolean hasRules,
      String partitions,
      boolean mayLoseRows) {}

  private record AnyIndex(boolean primary, Index index) {}

  private record Trigger(String name, boolean tracking, boolean everywhere, boolean firesForSync) {}
}
