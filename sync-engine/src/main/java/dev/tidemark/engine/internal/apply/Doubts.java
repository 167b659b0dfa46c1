package dev.tidemark.engine.internal.apply;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.Arbiter;
import dev.tidemark.engine.Arbiter.Verdict;
import dev.tidemark.engine.internal.store.Ledger;
import dev.tidemark.engine.internal.store.TableLedger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a write under a {@link ReissuedTicks reissued tick} from being replaced without a word. The
 * versions still say who wins, since they are right unless the two histories wrote the same row.
 */
final class Doubts {
  private final Work work;
  private final TargetTable table;
  private final ReissuedTicks reissued;

  /** Takes over the source's notes at once, since even a broken pass passes their rows on. */
  Doubts(Work work, TargetTable table) {
    TableLedger ledger = work.ledger(table);
    ledger.knowledge = ledger.knowledge.join(ReissuedTicks.notedIn(table.sourceKnowledge).notes());
    this.work = work;
    this.table = table;
    this.reissued = ReissuedTicks.notedIn(ledger.knowledge);
  }

  boolean about(@Nullable Dot dot) {
    return dot != null && reissued.contains(dot);
  }

  /** Returns what of a peer's Knowledge this replica may claim. */
  Knowledge trusted(Knowledge knowledge) {
    return reissued.trusted(knowledge, work.tx().ledger().forks);
  }

  /** Returns a side's Knowledge, unless it cannot show that the other's version was seen. */
  Knowledge against(Version other, Knowledge knowledge) {
    return about(other.origin()) ? Knowledge.EMPTY : knowledge;
  }

  /** Returns the verdict between two different contents, as a logged one if it may be wrong. */
  Verdict review(Verdict verdict, Arbiter.Contender held, Arbiter.Contender incoming) {
    boolean heldWins = verdict == Verdict.KEEP || verdict == Verdict.HELD_WINS;
    if (!heldWins && verdict != Verdict.TAKE && verdict != Verdict.INCOMING_WINS) {
      return verdict;
    }
    Version winner = (heldWins ? held : incoming).version();
    Version loser = (heldWins ? incoming : held).version();
    // Where no database alters rows, two contents are two writes, even of one millisecond.
    boolean oneWrite =
        table.rewritesRows
            && winner.origin().equals(loser.origin())
            && winner.time() == loser.time()
            && loser.kind() != Version.Kind.BASELINE;
    if (!about(loser.origin())
        || oneWrite
        || (isCountersigned(loser) && winner.vector().covers(loser.vector()))) {
      return verdict;
    }
    if (table.generatedKey && !held.deleted() && !incoming.deleted() && areTwoRows(winner, loser)) {
      return Verdict.TWO_ROWS;
    }
    // Of two writes by one database, the later is the better guess.
    boolean reversed = about(winner.origin()) && loser.time() > winner.time();
    return heldWins != reversed ? Verdict.HELD_WINS_LOGGED : Verdict.INCOMING_WINS_LOGGED;
  }

  // A restored counter draws the lost rows' keys again, and perhaps at the very same ticks.
  private boolean areTwoRows(Version one, Version other) {
    Dot birth = one.birth();
    return birth != null
        && about(birth)
        && about(other.birth())
        && (!birth.equals(other.birth())
            || (birth.equals(one.origin()) && birth.equals(other.origin())));
  }

  /** Countersigns a plan's version where peers could otherwise take it for another. */
  void countersign(RowPlan plan) {
    Version version = plan.version;
    if (version == null || reissued.notes().size() == 0 || Evictions.isEviction(version)) {
      return;
    }
    Ledger ledger = work.tx().ledger();
    boolean crosses = reissued.touch(version.vector(), ledger.forks);
    boolean unsigned = about(version.origin()) && !isCountersigned(version);
    if ((unsigned && (crosses || !plan.asSent))
        || (crosses && version.vector().tickOf(ledger.id) == 0)) {
      plan.version = ReissuedTicks.countersigned(version, work.tx().dot());
      plan.asSent = false;
    }
  }

  private static boolean isCountersigned(Version version) {
    return version.kind() == Version.Kind.TOUCH_UP;
  }
}
