package dev.tidemark.sqlite.internal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The definitions of one database's tables, as of the last time that its catalog was read. */
final class Definitions {
  private volatile Map<String, Definition> byName = Map.of();
  private volatile Map<String, List<Referrer>> referrers = Map.of();

  private volatile Map<String, Captured> captured = Map.of();

  void replace(List<Definition> all, Map<String, Captured> found) {
    captured = found;
    byName = all.stream().collect(toMap(each -> each.schema().name().toString(), each -> each));
    referrers =
        all.stream()
            .flatMap(
                child -> child.schema().foreignKeys().stream().map(key -> new Referrer(child, key)))
            .collect(groupingBy(referrer -> referrer.key().parent().toString()));
  }

  Optional<Definition> find(TableName table) {
    return Optional.ofNullable(byName.get(table.toString()));
  }

  Optional<Captured> captured(TableName table) {
    return Optional.ofNullable(captured.get(table.toString()));
  }

  Definition of(TableSchema table) {
    return find(table.name()).orElseGet(() -> Definition.planned(table));
  }

  List<Referrer> referringTo(TableName parent) {
    return referrers.getOrDefault(parent.toString(), List.of());
  }

  /** A foreign key, with the table that holds it. */
  record Referrer(Definition child, ForeignKey key) {}
}
