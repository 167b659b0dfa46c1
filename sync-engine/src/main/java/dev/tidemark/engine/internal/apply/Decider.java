package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.engine.Arbiter;
import dev.tidemark.engine.internal.store.RowBudget;
import dev.tidemark.engine.internal.store.TableLedger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of the incoming rows of one table. */
final class Decider {
  private final Work work;
  private final TargetTable table;
  private final TableLedger ledger;
  private final Knowledge knowledge;
  private final Resolving resolving;
  private final Doubts doubts;
  private Set<RowPlan> blindInserts = Set.of();

  Decider(Work work, TargetTable table) {
    this.work = work;
    this.table = table;
    this.ledger = work.ledger(table);
    this.doubts = new Doubts(work, table);
    this.knowledge = work.tx().ledger().knowledge(ledger);
    this.resolving = new Resolving(work);
  }

  void decide(List<RowPlan> plans, boolean lastChance) throws SQLException {
    List<RowPlan> possible = plans.stream().filter(Fitting::keyFits).toList();
    HeldRows.load(work, table, possible, new RowBudget(possible.size())::spend);
    plans.forEach(plan -> Fitting.restoreUnchanged(plan, requireNonNull(plan.incoming)));
    Claims.limit(work, table, possible);
    Evictions evictions = new Evictions(work, table);
    blindInserts = BlindInserts.among(work, table, possible);
    for (RowPlan plan : Gate.admit(work, table, parkSecondRows(possible), lastChance)) {
      Incoming incoming = requireNonNull(plan.incoming);
      if (Evictions.isEviction(incoming.version())) {
        evictions.evict(plan);
      } else {
        decide(plan, incoming, evictions.returns(plan));
      }
    }
  }

  /** Marks as deleted, once more, those of an outdated replica's rows that were deleted here. */
  void recall(List<RowPlan> plans) throws SQLException {
    HeldRows.load(work, table, plans);
    for (RowPlan plan : plans) {
      plan.leaveAlone();
      Incoming incoming = requireNonNull(plan.incoming);
      if (wasForgotten(plan, incoming) && knowledge.covers(incoming.version().vector())) {
        deleteAgain(plan, incoming);
      }
    }
  }

  private void decide(RowPlan plan, Incoming incoming, boolean returns) {
    Version held = returns ? null : plan.heldVersion(work.tx().ledger());
    if (wasForgotten(plan, incoming)) {
      if (knowledge.covers(incoming.version().vector())) {
        deleteAgain(plan, incoming);
        return;
      }
      held = tombstoneOf(Knowledge.EMPTY, incoming, 0);
    }
    if (held == null) {
      take(plan, incoming);
    } else {
      judge(plan, held, incoming);
    }
    doubts.countersign(plan);
    Orphans.lookFor(plan, incoming);
    if (plan.writes && plan.problem == null) {
      plan.problem = obstacle(plan);
    }
  }

  private void judge(RowPlan plan, Version held, Incoming incoming) {
    Fitting.keepFinerValues(plan, incoming);
    Knowledge theirs =
        incoming.source().equals(work.source()) ? table.sourceKnowledge : Knowledge.EMPTY;
    Arbiter.Contender mine =
        new Arbiter.Contender(
            held, plan.before == null, doubts.against(incoming.version(), knowledge));
    Arbiter.Contender other =
        new Arbiter.Contender(incoming.version(), incoming.deleted(), doubts.against(held, theirs));
    boolean same = plan.problem == null && table.sameContent(plan.before, plan.after);
    Arbiter.Verdict plain =
        !same && blindInserts.contains(plan)
            ? Arbiter.Verdict.ASK
            : Arbiter.decide(mine, other, same, table.generatedKey);
    Arbiter.Verdict verdict =
        same || plan.problem != null ? plain : doubts.review(plain, mine, other);
    if (overrulesNoVector(plain, verdict)) {
      // The winner's version has replaced the loser's already, so every replica can keep it as it
      // is.
      boolean takes = plain == Arbiter.Verdict.TAKE;
      plan.losers =
          List.of(
              resolving.loser(
                  plan,
                  Arbiter.kindOf(mine, other),
                  takes ? plan.after : plan.before,
                  takes ? plan.before : plan.after));
      verdict = plain;
    }
    if (plan.problem != null
        && verdict != Arbiter.Verdict.KEEP
        && verdict != Arbiter.Verdict.TWO_ROWS) {
      return;
    }
    if (verdict == Arbiter.Verdict.ASK && ExcludedColumns.letThrough(work, plan, mine, other)) {
      return;
    }
    if (mergesColumns(verdict, mine, other)) {
      new ColumnMerge(work, plan, mine, other, doubts).run();
      return;
    }
    switch (verdict) {
      case KEEP -> plan.leaveAlone();
      case TAKE -> take(plan, incoming);
      case JOIN -> {
        if (Evictions.isEviction(held)) {
          // The row is only absent here. A delete from below can no longer reach it, and is
          // reported.
          resolving.pick(plan, held, true, ConflictKind.OUTSIDE_FILTER);
        } else if (isKnownOnlyHere(plan, held)) {
          take(plan, incoming); // A joined version would have to go back to the source.
        } else {
          plan.become(plan.before, Arbiter.joined(held, incoming.version()));
        }
      }
      case HELD_WINS -> resolving.pick(plan, held, true, null);
      case INCOMING_WINS -> resolving.pick(plan, held, false, null);
      case HELD_WINS_LOGGED -> resolving.pick(plan, held, true, Arbiter.kindOf(mine, other));
      case INCOMING_WINS_LOGGED -> resolving.pick(plan, held, false, Arbiter.kindOf(mine, other));
      case ASK -> resolving.resolve(plan, held, Arbiter.kindOf(mine, other));
      case TWO_ROWS -> plan.problem = sameKeyDrawn(plan);
    }
  }

  private static boolean overrulesNoVector(Arbiter.Verdict plain, Arbiter.Verdict reviewed) {
    return (plain == Arbiter.Verdict.KEEP && reviewed == Arbiter.Verdict.HELD_WINS_LOGGED)
        || (plain == Arbiter.Verdict.TAKE && reviewed == Arbiter.Verdict.INCOMING_WINS_LOGGED);
  }

  private boolean mergesColumns(
      Arbiter.Verdict verdict, Arbiter.Contender mine, Arbiter.Contender other) {
    return !table.mergeGroups.isEmpty()
        && switch (verdict) {
          case KEEP, TAKE, JOIN, TWO_ROWS -> false;
          default -> Arbiter.kindOf(mine, other) == ConflictKind.UPDATE_UPDATE;
        };
  }

  private void take(RowPlan plan, Incoming incoming) {
    Version version = incoming.version();
    // No peer would ever be sent news under ticks that are known already, so it gets one more.
    boolean trusted = work.request().mandate() == null || !knowledge.covers(version.vector());
    plan.become(plan.after, trusted ? version : Arbiter.picked(version, version, work.tx().dot()));
    plan.asSent = trusted;
  }

  /** Returns whether it is this replica's own baseline, and no other was given that. */
  private boolean isKnownOnlyHere(RowPlan plan, Version held) {
    // A row that an earlier pass has set aside may have been sent on since, under that version.
    return (plan.stored == null || plan.stored.tick() > table.request.baselineTick())
        && held.kind() == Version.Kind.BASELINE
        && held.vector().size() == 1
        && held.origin().replica().equals(work.tx().ledger().id)
        && !(ledger.baselineShared && ledger.baseline.covers(held.vector()));
  }

  private @Nullable Problem obstacle(RowPlan plan) {
    if (plan.twin != null && plan.after != null) {
      return clash(
          plan.twin,
          "This database takes the key as equal to that of another row, as when they differ only in"
              + " letter case or trailing spaces. Give one of the two another key.");
    }
    if (plan.operation() == RowPlan.Operation.UPDATE) {
      for (int i = plan.key.values().length; i < table.columns.size(); i++) {
        Column column = table.schema().columns().get(i);
        if (column.generation() == Generation.IDENTITY_ALWAYS && plan.changes(new int[] {i})) {
          return Problem.of(
              Problem.Kind.REFUSED,
              "Column "
                  + column.name()
                  + " is an identity that cannot be updated here, and holds another number. Delete"
                  + " the row and insert it again.");
        }
      }
    }
    return null;
  }

  /**
   * Parks the rows that drew the key of one here, and returns the other plans. A filtered member
   * cannot see which keys are taken, so that is no trespass, wherever the other row belongs.
   */
  private List<RowPlan> parkSecondRows(List<RowPlan> plans) {
    if (table.slice == null || !table.generatedKey) {
      return plans;
    }
    List<RowPlan> others = new ArrayList<>();
    for (RowPlan plan : plans) {
      if (isSecondRow(plan)) {
        plan.problem = sameKeyDrawn(plan);
      } else {
        others.add(plan);
      }
    }
    return others;
  }

  private boolean isSecondRow(RowPlan plan) {
    if (plan.before == null || plan.after == null) {
      return false;
    }
    Version held = requireNonNull(plan.heldVersion(work.tx().ledger()));
    return Arbiter.decide(
            new Arbiter.Contender(held, false, knowledge),
            new Arbiter.Contender(requireNonNull(plan.incoming).version(), false, Knowledge.EMPTY),
            table.sameContent(plan.before, plan.after),
            true)
        == Arbiter.Verdict.TWO_ROWS;
  }

  private Problem sameKeyDrawn(RowPlan plan) {
    return clash(
        plan.before,
        "Another row drew the same generated key here. Give one of the two a new key, at"
            + " the replica that inserted it.");
  }

  private Problem clash(@Nullable Object @Nullable [] holder, String reason) {
    return new Problem(Problem.Kind.KEY_CLASH, reason, table.rowIfAny(holder).orElse(null));
  }

  /** Returns whether this replica once held the row, deleted it, and has purged the tombstone. */
  private boolean wasForgotten(RowPlan plan, Incoming incoming) {
    if (ledger.forgotten.size() == 0
        || ledger.partial
        || plan.before != null
        || incoming.deleted()) {
      return false;
    }
    Version version = incoming.version();
    if (plan.stored != null) {
      // Knowledge taken from a replica that had purged the delete may lie over an older tombstone.
      Version stale = plan.stored.version();
      return plan.stored.deleted()
          && !Evictions.isEviction(stale)
          && !stale.vector().covers(version.vector())
          && knowledge.covers(version.vector());
    }
    if (version.birth() != null) {
      return doubts.about(version.birth())
          ? knowledge.covers(version.vector())
          : version.birth().isKnownTo(knowledge);
    }
    return knowledge.covers(version.vector())
        || (version.kind() != Version.Kind.BASELINE
            && knowledge.covers(ledger.baseline)
            && version.vector().covers(ledger.baseline));
  }

  // A row loaded past the triggers looks like a deleted one, so its content goes to the log.
  private void deleteAgain(RowPlan plan, Incoming incoming) {
    plan.problem = null;
    Knowledge replaced =
        plan.stored == null
            ? incoming.version().vector()
            : incoming.version().vector().join(plan.stored.version().vector());
    plan.become(null, tombstoneOf(replaced, incoming, work.tx().now()));
    plan.losers =
        List.of(resolving.loser(plan, ConflictKind.FORGOTTEN_DELETE, null, incoming.values()));
  }

  private Version tombstoneOf(Knowledge replaced, Incoming incoming, long time) {
    Dot now = work.tx().dot();
    return new Version(
        replaced.with(now.replica(), now.tick()),
        now,
        time,
        incoming.version().birth(),
        Version.Kind.WRITE);
  }
}
