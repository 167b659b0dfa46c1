package dev.tidemark.http.internal.client;

import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.TableMapping;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.protocol.Terms;
import dev.tidemark.api.schema.Names;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.plan.TableNames;
import dev.tidemark.engine.internal.slice.ColumnChoice;
import dev.tidemark.http.internal.message.Offer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A scope that was asked for, put together with an endpoint's offer. Tables, columns and directions
 * are the endpoint's; the client keeps its own names and transforms, and may narrow a direction.
 */
final class Agreement {
  private final Scope asked;
  private final Offer offer;
  private final Map<String, TableName> listed;
  private final List<String> problems;
  private final Set<TableName> withheld = new HashSet<>();
  private final Scope scope;
  private final ScopeSchema schema;

  Agreement(Scope asked, long offerHash, Offer offer) {
    ScopeSchema served = offer.schema();
    this.asked = asked;
    this.offer = offer;
    this.listed = new HashMap<>(served.listed());
    this.problems = new ArrayList<>(served.problems());
    asked.tables().forEach(this::find);
    List<TableSchema> tables = new ArrayList<>();
    this.scope = offer.asMember() ? asked : agree(tables);
    this.schema =
        new ScopeSchema(
            // Plans are kept by this and the agreed tables, which do not show what was asked for.
            problems.equals(served.problems()) ? offerHash : Hashes.of(offerHash + " " + problems),
            served.product(),
            served.nameCase(),
            offer.asMember() ? served.tables() : tables,
            listed,
            problems,
            served.shares(),
            served.unknownExclusions(),
            served.dropped(),
            served.acceptsAdditions(),
            0);
  }

  private void find(ScopeTable table) {
    if (!listed.containsKey(table.name())) {
      Stream.concat(
              Names.matching(table.name(), offer.schema().listed().entrySet(), Map.Entry::getKey)
                  .stream()
                  .map(Map.Entry::getValue),
              TableNames.find(table.name(), offer.schema().tables(), TableSchema::name, "").stream()
                  .map(TableSchema::name))
          .findFirst()
          .ifPresent(name -> listed.put(table.name(), name));
    }
  }

  /** Returns the scope to sync, and collects the served tables that travel in it. */
  private Scope agree(List<TableSchema> travelling) {
    // Listed, so that the caller's own tables stay out, unless a name could find another schema's.
    List<TableSchema> served = offer.schema().tables();
    long names =
        served.stream().map(table -> Names.inAnyCase(table.name().name())).distinct().count();
    boolean all =
        asked.includesAllTables()
            && (served.isEmpty() || names < served.size())
            && offer.tables().stream().allMatch(rules -> rules.direction() != null);
    Map<TableName, ScopeTable> own = new HashMap<>();
    Map<String, ScopeTable> agreed = new LinkedHashMap<>();
    for (ScopeTable table : asked.tables()) {
      agreed.put(table.name(), table);
      Optional.ofNullable(listed.get(table.name())).ifPresent(name -> own.put(name, table));
    }
    for (int i = 0; i < offer.tables().size(); i++) {
      Offer.Rules rules = offer.tables().get(i);
      TableSchema table = served.get(i);
      ScopeTable wanted = own.getOrDefault(table.name(), ScopeTable.named(rules.name()));
      SyncDirection allowed = rules.direction();
      if (allowed == null) {
        agreed.remove(wanted.name());
        continue;
      }
      travelling.add(table);
      ScopeTable both = combine(wanted, rules, allowed, table);
      if (!all || !both.equals(wanted)) {
        agreed.put(wanted.name(), both);
        listed.put(wanted.name(), table.name());
      }
      if (!allowed.allows(SyncDirection.DOWNLOAD)) {
        withheld.add(table.name());
      }
    }
    if (agreed.isEmpty() && !all) {
      problems.add("The endpoint lets none of its tables travel for this caller.");
      return asked;
    }
    return new Scope(asked.name(), all, List.copyOf(agreed.values()), Map.of());
  }

  private ScopeTable combine(
      ScopeTable wanted, Offer.Rules rules, SyncDirection allowed, TableSchema table) {
    String start = "Table " + table.name() + " is served ";
    SyncDirection direction = Offer.Rules.common(wanted.direction(), allowed);
    if (direction == null) {
      problems.add(start + "for " + allowed + " only. Ask for that direction, or for both.");
    }
    // Were they overruled in silence, a column would travel that was meant to be held back.
    if (!wanted.columns().equals(rules.columns())) {
      List<String> leftOut = ColumnChoice.of(table, wanted, new ArrayList<>()).excluded();
      if (!leftOut.isEmpty()) {
        problems.add(start + "with the columns " + leftOut + ". Leave them out at the endpoint.");
      }
    }
    TableMapping mapping = wanted.mapping();
    for (String column : rules.transformed()) {
      if (Names.matching(column, mapping.transforms().keySet(), name -> name).isEmpty()) {
        problems.add(
            start
                + "with a transform of column "
                + column
                + ", which runs at the caller. Sync the endpoint's scope.");
      }
    }
    boolean namesAnother =
        mapping.localName().equals(wanted.name()) && !rules.localName().equals(rules.name());
    return new ScopeTable(
        wanted.name(),
        direction == null ? allowed : direction,
        wanted.rows(),
        rules.columns(),
        new TableMapping(
            namesAnother ? rules.localName() : mapping.localName(),
            mapping.localColumns().isEmpty() ? rules.localColumns() : mapping.localColumns(),
            mapping.transforms()));
  }

  /** Returns the terms, with the parameters of a scope that has the tables asked for. */
  Terms terms(Scope same) {
    boolean unchanged =
        scope.includesAllTables() == same.includesAllTables()
            && scope.tables().equals(same.tables());
    return new Terms(
        unchanged
            ? same
            : new Scope(same.name(), scope.includesAllTables(), scope.tables(), same.parameters()),
        withheld);
  }

  ScopeSchema schema() {
    return schema;
  }
}
