package dev.tidemark.http.internal.server;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.plan.TableNames;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.internal.message.Offer;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A scope as it is served while the catalog stays as it is. */
final class View {
  /** What the hub is given. */
  final Scope scope;

  /** Whether it leaves out something that has been added. */
  final boolean holdsBack;

  final long revision;

  private final Settings settings;
  private final ScopeSchema schema;
  private final Map<TableName, Table> tables = new LinkedHashMap<>();
  private final Map<SyncDirection, Offered> offers = new ConcurrentHashMap<>();

  View(Scope declared, Scope scope, ScopeSchema schema, Settings settings) {
    this.scope = scope;
    this.holdsBack = !scope.equals(declared);
    this.revision = schema.revision();
    this.settings = settings;
    this.schema = schema;
    Map<TableName, ConflictResolver> resolvers = new HashMap<>();
    settings
        .tableResolvers()
        .forEach((name, resolver) -> find(name).forEach(table -> resolvers.put(table, resolver)));
    Map<TableName, ScopeTable> listed = listedIn(declared, schema);
    for (TableSchema table : schema.tables()) {
      TableName name = table.name();
      tables.put(
          name,
          new Table(
              table,
              schema.shares().getOrDefault(name, Share.WHOLE),
              listed.getOrDefault(name, ScopeTable.named(name.toString())),
              resolvers.getOrDefault(name, settings.resolver())));
    }
  }

  static Map<TableName, ScopeTable> listedIn(Scope scope, ScopeSchema schema) {
    Map<TableName, ScopeTable> listed = new HashMap<>();
    for (ScopeTable table : scope.tables()) {
      Optional.ofNullable(schema.listed().get(table.name()))
          .ifPresent(name -> listed.put(name, table));
    }
    return listed;
  }

  boolean has(String name) {
    return !find(name).isEmpty();
  }

  private List<TableName> find(String name) {
    TableName listed = schema.listed().get(name);
    return listed != null
        ? List.of(listed)
        : TableNames.find(name, schema.tables(), TableSchema::name, "").stream()
            .map(TableSchema::name)
            .toList();
  }

  Collection<Table> tables() {
    return tables.values();
  }

  Table table(TableName name) {
    Table table = tables.get(name);
    if (table == null) {
      throw Refusal.denied("Table " + name + " is not served in scope " + scope.name() + ".");
    }
    return table;
  }

  /** Returns a selection's table, if it has served columns only, each once and the key first. */
  Table table(TableSelection selection) {
    Table table = table(selection.table());
    Set<String> columns = new HashSet<>(selection.columns());
    Refusal.unlessSound(columns.size() == selection.columns().size(), "it names a column twice");
    table.schema.columnNames().forEach(columns::remove);
    if (!columns.isEmpty()) {
      throw Refusal.denied(
          "Column %s of table %s is not served in scope %s."
              .formatted(columns.iterator().next(), selection.table(), scope.name()));
    }
    List<String> key = table.schema.primaryKey();
    Refusal.unlessSound(
        selection.columns().stream().limit(key.size()).toList().containsAll(key),
        "a table's columns do not start with its key");
    return table;
  }

  /** Returns those of some tables that are served. */
  Set<TableName> among(List<TableName> names) {
    return names.stream().filter(tables::containsKey).collect(toSet());
  }

  Offered offer(SyncDirection allowed) {
    return offers.computeIfAbsent(allowed, this::offerFor);
  }

  private Offered offerFor(SyncDirection allowed) {
    ScopeSchema plain =
        new ScopeSchema(
            0,
            schema.product(),
            schema.nameCase(),
            schema.tables(),
            schema.listed(),
            schema.problems(),
            schema.shares(),
            schema.unknownExclusions(),
            schema.dropped(),
            settings.asMember() && schema.acceptsAdditions(),
            0);
    Offer offer =
        new Offer(
            plain,
            tables().stream().map(table -> table.rules(allowed)).toList(),
            settings.asMember(),
            settings.limits().requestBytes());
    return new Offered(Hashes.of(Wire.encode(offer)) | 1, offer);
  }

  record Offered(long hash, Offer offer) {}

  /** One table, as the host has listed it. */
  record Table(TableSchema schema, Share share, ScopeTable listed, ConflictResolver resolver) {
    private Offer.Rules rules(SyncDirection allowed) {
      return new Offer.Rules(
          listed.name(),
          Offer.Rules.common(listed.direction(), allowed),
          listed.columns(),
          listed.mapping().localName(),
          listed.mapping().localColumns(),
          listed.mapping().transforms().keySet());
    }
  }
}
