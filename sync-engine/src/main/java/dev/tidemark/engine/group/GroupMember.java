package dev.tidemark.engine.group;

import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.RowRules;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database in a {@link SyncGroup}, and how it syncs with its hub. Immutable. */
public final class GroupMember {
  final String name;
  final SyncGroup group;
  final SyncDirection direction;
  final @Nullable Scope scope;
  final Map<String, Object> parameters;
  final Function<SyncOrchestrator, SyncOrchestrator> settings;

  private GroupMember(
      String name,
      SyncGroup group,
      SyncDirection direction,
      @Nullable Scope scope,
      Map<String, Object> parameters,
      Function<SyncOrchestrator, SyncOrchestrator> settings) {
    this.name = name;
    this.group = group;
    this.direction = direction;
    this.scope = scope;
    this.parameters = parameters;
    this.settings = settings;
  }

  /** Returns a member that syncs both ways. Results know it by its name. */
  public static GroupMember of(String name, SyncProvider provider) {
    return of(name, SyncGroup.around(provider));
  }

  /** Returns a member that is the hub of a group of its own, which then syncs in the same run. */
  public static GroupMember of(String name, SyncGroup tier) {
    InvalidSettingException.check(!name.isBlank(), "A member needs a name.");
    return new GroupMember(name, tier, SyncDirection.BOTH, null, Map.of(), Function.identity());
  }

  /** Lets changes travel only this way: {@code UPLOAD} is towards the hub. */
  public GroupMember withDirection(SyncDirection direction) {
    return new GroupMember(name, group, direction, scope, parameters, settings);
  }

  /** Gives a parameter of the scope's filters a value, here and in the tiers below. */
  public GroupMember withParameter(String parameter, Object value) {
    Map<String, Object> next = new HashMap<>(parameters);
    next.put(parameter, value instanceof Collection<?> values ? List.copyOf(values) : value);
    return new GroupMember(name, group, direction, scope, Map.copyOf(next), settings);
  }

  /** Syncs this scope in place of the run's, here and in the tiers below. */
  public GroupMember withScope(Scope scope) {
    return new GroupMember(name, group, direction, scope, parameters, settings);
  }

  /** Settles this member's conflicts with its hub, which is the resolver's remote side. */
  public GroupMember withConflictResolver(ConflictResolver resolver) {
    return withSettings(orchestrator -> orchestrator.withConflictResolver(resolver));
  }

  /** Adjusts this member's orchestrator, after {@link SyncGroup#withSettings}. */
  public GroupMember withSettings(UnaryOperator<SyncOrchestrator> change) {
    return new GroupMember(name, group, direction, scope, parameters, settings.andThen(change));
  }

  /**
   * Returns the scope of its link, given that of the link above its hub or, at the top, the run's.
   */
  Scope scopeAfter(Scope above, boolean throughRelay) {
    Scope base = scope != null ? scope : throughRelay ? asRelayed(above) : above;
    Map<String, Object> all = new HashMap<>(above.parameters());
    all.putAll(base.parameters());
    all.putAll(parameters);
    return new Scope(base.name(), base.includesAllTables(), base.tables(), all);
  }

  /** A relay holds mapped names and values already, and they must not be mapped again. */
  private Scope asRelayed(Scope above) {
    if (above.tables().stream()
        .allMatch(table -> table.mapping().equals(ScopeTable.named(table.name()).mapping()))) {
      return above;
    }
    InvalidSettingException.check(
        above.tables().stream().allMatch(table -> table.rows().equals(RowRules.ALL)),
        "Member %s would inherit filters that are not in the names and values of its relay. Give it a scope by withScope."
            .formatted(name));
    return above.forLocalSide().forLocalSide(); // The second turns the directions back.
  }

  /** Returns this member and those of the tiers below it. */
  Stream<GroupMember> andThoseBelow() {
    return Stream.concat(
        Stream.of(this), group.members.stream().flatMap(GroupMember::andThoseBelow));
  }
}
