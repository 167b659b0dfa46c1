package dev.tidemark.engine;

import dev.tidemark.api.RepairResult;
import dev.tidemark.api.RowDifference;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.api.Verification;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.engine.internal.hash.RowHasher;
import dev.tidemark.engine.internal.hash.RowKey;
import dev.tidemark.engine.internal.plan.TablePair;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells the rows that really differ from those whose changes are on their way, and repairs them.
 */
final class Verifier {
  private final Call call;
  private final Link link;
  private final @Nullable Side right;
  private final List<RowDifference> named = new ArrayList<>();
  private long differing;
  private long unsynced;
  private long skipped;

  private Verifier(Call call, @Nullable Side right) {
    this.call = call;
    this.link = new Handshake(call).look();
    this.right = right;
  }

  static Verification verify(Call call) {
    return new Verifier(call, null).run();
  }

  static RepairResult repair(Call call, SyncRun sync, Side right) {
    sync.run();
    Verifier verifier = new Verifier(call, right);
    Verification found = verifier.run();
    return new RepairResult(found, verifier.skipped, sync.run());
  }

  private Verification run() {
    List<String> due = Previews.preparations(link);
    if (!due.isEmpty()) {
      throw new ScopeException(
          call.scope().name(),
          List.of(
              "It can be verified only after a sync, which has more to do than move changes. "
                  + due.getFirst()));
    }
    long compared =
        new Comparison(link, call.settings(), call.clock())
            .run(link.plan().pairs().stream().filter(link::canCompare).toList(), this::take);
    return new Verification(
        call.scope().name(), compared, differing, named, unsynced, call.clock().elapsed());
  }

  private void take(TablePair pair, List<Comparison.Difference> found) {
    Map<RowKey, Comparison.Difference> real = new LinkedHashMap<>();
    found.stream()
        .filter(row -> !isAsItShouldBe(pair, row.kind()))
        .forEach(row -> real.put(row.identity(), row));
    if (real.isEmpty()) {
      return;
    }
    int candidates = real.size();
    leaveOutWaitingChanges(pair, real.keySet());
    unsynced += candidates - real.size();
    differing += real.size();
    real.values().stream()
        .limit(Verification.MOST_NAMED - (long) named.size())
        .forEach(
            row -> named.add(new RowDifference(pair.name(), pair.keyRow(row.key()), row.kind())));
    if (right != null && !pair.travelsTo(right.other())) {
      skipped += real.size();
    } else if (right != null && !real.isEmpty()) {
      new Transfer(
              link,
              right,
              List.of(pair),
              ApplyRequest.Purpose.REPAIR,
              call.settings(),
              call.clock())
          .choosing(
              new RowChoice.WithKeys(
                  real.values().stream().map(Comparison.Difference::key).toList()))
          .run(_ -> call.settings().resolver);
    }
  }

  /** A hub collects other members' rows too, and a member may have more by a wider scope. */
  private boolean isAsItShouldBe(TablePair pair, RowDifference.Kind kind) {
    return switch (kind) {
      case ONLY_REMOTE -> !pair.travelsTo(Side.LOCAL);
      case ONLY_LOCAL ->
          pair.travelsTo(Side.LOCAL)
              && link.isSlice(Side.LOCAL, pair)
              && !link.table(Side.LOCAL, pair).needsRefill();
      case OTHER_VALUES -> false;
    };
  }

  // Read after the rows, from cursors taken before them: no write made in between can be missed.
  private void leaveOutWaitingChanges(TablePair pair, Set<RowKey> keys) {
    RowHasher hasher = new RowHasher(pair.comparedAs());
    for (Side receiver : Side.values()) {
      if (pair.travelsTo(receiver)) {
        new Transfer(
                link,
                receiver,
                List.of(pair),
                ApplyRequest.Purpose.CHANGES,
                call.settings(),
                call.clock())
            .peek((table, change) ->
                keys.remove(hasher.key(change.values(), pair.local().primaryKey().size())));
      }
    }
  }
}
