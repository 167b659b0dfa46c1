package dev.tidemark.engine.internal.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.ScopeSchema;
import java.util.List;
import java.util.Map;

/** What a scope comes to between two schemas: pairs of tables, tables to create, and problems. */
public final class SyncPlan {
  private static final Cache<List<Object>, SyncPlan> PLANS =
      Caffeine.newBuilder().maximumSize(256).softValues().executor(Runnable::run).build();

  private final List<TablePair> pairs;
  private final List<TablePair> uploads;
  private final List<TablePair> downloads;
  private final Map<Side, Additions> missing;
  private final List<String> leftOut;
  private final List<String> problems;

  SyncPlan(
      List<TablePair> pairs,
      Map<Side, Additions> missing,
      List<String> leftOut,
      List<String> problems) {
    this.pairs = parentsFirst(pairs, Side.LOCAL, SyncDirection.BOTH);
    this.uploads = parentsFirst(pairs, Side.REMOTE, SyncDirection.UPLOAD);
    this.downloads = parentsFirst(pairs, Side.LOCAL, SyncDirection.DOWNLOAD);
    this.missing = missing;
    this.leftOut = leftOut;
    this.problems = problems;
  }

  public static SyncPlan of(
      Scope scope,
      SyncDirection direction,
      boolean addsColumns,
      ScopeSchema local,
      ScopeSchema remote) {
    return PLANS.get(
        List.of(
            scope.includesAllTables(),
            scope.tables(),
            direction,
            addsColumns,
            local.revision(),
            remote.revision()),
        key -> new Planner(scope, direction, addsColumns, local, remote).plan());
  }

  private static List<TablePair> parentsFirst(List<TablePair> pairs, Side at, SyncDirection pass) {
    List<TablePair> moving =
        pairs.stream()
            .filter(pair -> pass == SyncDirection.BOTH || pair.direction().allows(pass))
            .toList();
    return TableOrder.groups(moving, pair -> pair.table(at)).stream()
        .flatMap(List::stream)
        .toList();
  }

  public List<TablePair> pairs() {
    return pairs;
  }

  /** Returns the tables whose changes travel to a side, in the order of its foreign keys. */
  public List<TablePair> towards(Side receiver) {
    return receiver == Side.REMOTE ? uploads : downloads;
  }

  public Additions missingAt(Side side) {
    return missing.getOrDefault(side, Additions.NONE);
  }

  /** Returns, in words, what only one side has and the other is not to get. */
  public List<String> leftOut() {
    return leftOut;
  }

  public List<String> problems() {
    return problems;
  }

  /** Returns whether the sides can sync as they are. */
  public boolean isComplete() {
    return problems.isEmpty()
        && missingAt(Side.LOCAL).isEmpty()
        && missingAt(Side.REMOTE).isEmpty();
  }

  /** Returns the pair that a host's name for a table means. */
  public TablePair pairNamed(String name) {
    List<TablePair> found = TableNames.find(name, pairs, pair -> pair.local().name(), "");
    if (found.size() != 1) {
      throw new InvalidSettingException(
          name
              + " does not name exactly one of the scope's tables, which are "
              + pairs.stream().map(TablePair::name).toList()
              + ".");
    }
    return found.getFirst();
  }
}
