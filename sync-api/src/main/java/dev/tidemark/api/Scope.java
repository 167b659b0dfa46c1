package dev.tidemark.api;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A named set of tables that sync together. Immutable.
 *
 * <p>A table name such as {@code orders} or {@code sales.orders} finds its table in any letter
 * case. An exact match wins, and an ambiguous name is an error that lists the candidates.
 *
 * @param name tells this scope from others that share its tables
 * @param includesAllTables whether tables that are not listed belong to the scope too
 * @param tables the listed tables
 * @param parameters the values of its filters' parameters
 */
public record Scope(
    String name,
    boolean includesAllTables,
    List<ScopeTable> tables,
    Map<String, Object> parameters) {

  /** Checks that the scope has a name and selects something. */
  public Scope {
    InvalidSettingException.check(!name.isBlank(), "A scope needs a name.");
    InvalidSettingException.check(
        includesAllTables || !tables.isEmpty(),
        "Scope " + name + " has no tables. Name some, or use Scope.allTables.");
    tables = ScopeTables.of(tables);
    parameters = Map.copyOf(parameters);
  }

  /** Returns the scope of every table on either side, except Flyway's and Liquibase's own. */
  public static Scope allTables(String name) {
    return builder(name).allTables().build();
  }

  /** Starts a scope. */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  /**
   * Returns this scope with a value, or a collection of values, for a parameter of its filters.
   * When it differs from the last sync's, the member fetches and evicts just the difference.
   */
  public Scope withParameter(String name, Object value) {
    Map<String, Object> next = new HashMap<>(parameters);
    next.put(name, value instanceof Collection<?> values ? List.copyOf(values) : value);
    return new Scope(this.name, includesAllTables, tables, next);
  }

  /**
   * Returns the scope as an orchestrator hands it to its local side: under that side's names, with
   * directions seen from there, and without filters, which only the remote side applies.
   */
  public Scope forLocalSide() {
    return new Scope(name, includesAllTables, ScopeTables.of(tables).forLocalSide(), Map.of());
  }

  /** Collects the tables of a scope. Their order does not matter. */
  public static final class Builder {
    private final String name;
    private final Map<String, ScopeTable> tables = new LinkedHashMap<>();
    private boolean includesAllTables;

    private Builder(String name) {
      this.name = name;
    }

    /** Adds every table, as {@link Scope#allTables} does. Listed tables keep their options. */
    public Builder allTables() {
      includesAllTables = true;
      return this;
    }

    /** Adds tables that sync whole, both ways. */
    public Builder tables(String... names) {
      for (String table : names) {
        table(table, options -> options);
      }
      return this;
    }

    /** Adds a table with options, or changes the options of one already added. */
    public Builder table(String name, UnaryOperator<ScopeTable> options) {
      tables.put(name, options.apply(tables.getOrDefault(name, ScopeTable.named(name))));
      return this;
    }

    /** Returns the scope. */
    public Scope build() {
      return new Scope(name, includesAllTables, List.copyOf(tables.values()), Map.of());
    }
  }
}
