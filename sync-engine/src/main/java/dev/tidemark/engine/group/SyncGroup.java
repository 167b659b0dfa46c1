package dev.tidemark.engine.group;

import dev.tidemark.api.Cancellation;
import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.schema.Names;
import dev.tidemark.engine.SyncOrchestrator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A hub and its members. Immutable and thread-safe: each {@code with} method returns a new one.
 *
 * <pre>{@code
 * GroupResult result = SyncGroup.around(hub)
 *     .withMember("paris", paris)
 *     .withMember(GroupMember.of("archive", archive).withDirection(SyncDirection.DOWNLOAD))
 *     .synchronize(scope);
 * }</pre>
 *
 * <p>Members' changes reach the hub in the order in which the members were added. So of two members
 * that changed one row, the earlier wins if the hub wins conflicts, and the later if members do.
 */
public final class SyncGroup {
  private static final int DEFAULT_PARALLELISM = 4;

  final SyncProvider hub;
  final List<GroupMember> members;
  final Function<SyncOrchestrator, SyncOrchestrator> settings;
  private final int parallelism;
  private final Cancellation cancellation;

  private SyncGroup(
      SyncProvider hub,
      List<GroupMember> members,
      Function<SyncOrchestrator, SyncOrchestrator> settings,
      int parallelism,
      Cancellation cancellation) {
    this.hub = hub;
    this.members = members;
    this.settings = settings;
    this.parallelism = parallelism;
    this.cancellation = cancellation;
  }

  /** Returns a group without members, in which the hub wins conflicts. */
  public static SyncGroup around(SyncProvider hub) {
    return new SyncGroup(
        hub, List.of(), Function.identity(), DEFAULT_PARALLELISM, new Cancellation());
  }

  /** Adds a member that syncs both ways, after those added so far. */
  public SyncGroup withMember(String name, SyncProvider provider) {
    return withMember(GroupMember.of(name, provider));
  }

  /** Adds a member, after those added so far. */
  public SyncGroup withMember(GroupMember member) {
    return withMembers(List.of(member));
  }

  /** Adds members in their order. No name or provider may occur twice, in any tier. */
  public SyncGroup withMembers(List<GroupMember> more) {
    List<GroupMember> all = Stream.concat(members.stream(), more.stream()).toList();
    Set<String> names = new HashSet<>();
    Set<SyncProvider> providers = new HashSet<>(Set.of(hub));
    for (GroupMember member : all.stream().flatMap(GroupMember::andThoseBelow).toList()) {
      if (!names.add(Names.inAnyCase(member.name))) {
        throw new InvalidSettingException(
            "Two members are named " + member.name + ". Give each a name of its own.");
      }
      if (!providers.add(member.group.hub)) {
        throw new InvalidSettingException(
            "The provider of member " + member.name + " is in the group already. Add it once.");
      }
    }
    return new SyncGroup(hub, all, settings, parallelism, cancellation);
  }

  /** Lets the hub win conflicts, and so the member that comes first. The default. */
  public SyncGroup withHubWins() {
    return withConflictResolver(ConflictResolver.remoteWins());
  }

  /** Lets members win conflicts, and so the member that comes last. */
  public SyncGroup withMemberWins() {
    return withConflictResolver(ConflictResolver.localWins());
  }

  /** Settles conflicts with this resolver, whose local side is the member. */
  public SyncGroup withConflictResolver(ConflictResolver resolver) {
    return withSettings(orchestrator -> orchestrator.withConflictResolver(resolver));
  }

  /**
   * Adjusts each member's orchestrator, as with a time-out. The tiers below start from the same
   * settings. A direction and a cancellation are the group's to set, and are overruled.
   */
  public SyncGroup withSettings(UnaryOperator<SyncOrchestrator> change) {
    return new SyncGroup(hub, members, settings.andThen(change), parallelism, cancellation);
  }

  /**
   * Syncs at most this many members at a time, over all tiers. Default 4. Each may take two
   * connections to its hub. Only the setting of the group that is run counts.
   */
  public SyncGroup withParallelism(int members) {
    InvalidSettingException.check(
        members > 0, "A group's parallelism must be at least 1, not " + members + ".");
    return new SyncGroup(hub, this.members, settings, members, cancellation);
  }

  /** Lets another thread stop a run. Interrupting the thread that started it does the same. */
  public SyncGroup withCancellation(Cancellation cancellation) {
    return new SyncGroup(hub, members, settings, parallelism, cancellation);
  }

  /** Returns the providers of the hub and of the members of all tiers. */
  public List<SyncProvider> providers() {
    Stream<GroupMember> all = members.stream().flatMap(GroupMember::andThoseBelow);
    return Stream.concat(Stream.of(hub), all.map(member -> member.group.hub)).toList();
  }

  /**
   * Brings the hub and every member of every tier up to date. A member that fails is left out of
   * the rest of the run, and reported in the result.
   *
   * @throws SyncCancelledException if the run was cancelled
   */
  public GroupResult synchronize(Scope scope) {
    try (Workers workers = new Workers(parallelism, cancellation)) {
      return new GroupRun(this, scope, workers).run();
    }
  }
}
