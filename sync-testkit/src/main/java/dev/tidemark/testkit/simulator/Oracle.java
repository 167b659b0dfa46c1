package dev.tidemark.testkit.simulator;

import dev.tidemark.api.Conflict;
import dev.tidemark.api.ConflictKind;
import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Resolution;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * Judges a history by what hosts can see: rows, conflict logs and parked rows.
 *
 * <p>An edit may vanish only if a host overwrote that very content, or a conflict log holds it.
 * That is stricter than "a later write had seen it", and equal to it in a sound engine, where an
 * edit is first displaced in one of those two ways.
 */
final class Oracle {
  private final Causality causality = new Causality();
  private final Map<Integer, Map<Key, Edit>> lastInserts = new HashMap<>();
  private final Map<Integer, BitSet> delivered = new HashMap<>();
  private final Trace trace;
  private boolean purged;
  private boolean restored;

  Oracle(Trace trace) {
    this.trace = trace;
  }

  /** Notes a host's write, and returns what to run if it commits. */
  Runnable write(int at, Key key, Content before, Content after, boolean tracked) {
    Sight sight = causality.sightOf(at);
    List<Edit> replaced = known(at, key, before);
    BitSet past = new BitSet();
    if (tracked) {
      past.or(sight.certain());
      past.or(causality.impliedBy(at, key, before));
    }
    Edit edit = causality.newEdit(at, key, after, past);
    return () -> {
      replaced.forEach(old -> old.overwrittenBy.set(edit.number));
      if (!tracked) {
        // Before provisioning a row has no history: it is there or it is not.
        sight.certain().andNot(causality.only(sight.certain(), key::equals));
      }
      if (tracked && before.isAbsent()) {
        insertsAt(at).put(key, edit);
      }
      if (tracked || !after.isAbsent()) {
        edit.owed = !after.isAbsent() || !cameAndWent(at, key);
        sight.add(edit);
      }
    };
  }

  /** Net changes travel, so a row that is deleted before anyone has read it need leave no trace. */
  private boolean cameAndWent(int at, Key key) {
    Edit insert = insertsAt(at).get(key);
    return insert != null && !deliveredFrom(at).get(insert.number);
  }

  private Map<Key, Edit> insertsAt(int replica) {
    return lastInserts.computeIfAbsent(replica, _ -> new HashMap<>());
  }

  private BitSet deliveredFrom(int replica) {
    return delivered.computeIfAbsent(replica, _ -> new BitSet());
  }

  Sight snapshot(int replica) {
    return causality.sightOf(replica).copy();
  }

  /** Notes that a pass has begun, after which these rows of the source can have arrived. */
  void offer(Sight source, int receiver, Predicate<Key> keys) {
    causality.sightOf(receiver).possible().or(causality.only(source.possible(), keys));
  }

  /** Notes that a pass has ended, and has left the receiver up to date in these rows. */
  void deliver(int sender, Sight source, int receiver, Predicate<Key> keys) {
    BitSet edits = causality.only(source.certain(), keys);
    causality.sightOf(receiver).certain().or(edits);
    deliveredFrom(sender).or(edits);
  }

  Memory memoryOf(int replica) {
    return new Memory(
        snapshot(replica), Map.copyOf(insertsAt(replica)), (BitSet) deliveredFrom(replica).clone());
  }

  /**
   * Notes that a replica's database was replaced. That excuses only the edits of which it was the
   * last holder, and may cause extra conflicts.
   *
   * @param before the keys and contents that the replicas held or had parked until then
   * @param elsewhere those that the other replicas hold
   * @param here those that this one holds now
   */
  void restore(
      int replica,
      Memory memory,
      Set<List<Object>> before,
      Set<List<Object>> elsewhere,
      Set<List<Object>> here,
      boolean announced) {
    BitSet couldHold = snapshot(replica).possible();
    causality.restore(replica, memory.sight());
    lastInserts.put(replica, new HashMap<>(announced ? Map.of() : memory.lastInserts()));
    delivered.put(replica, (BitSet) memory.delivered().clone());
    Sight remaining = causality.together();
    for (Edit edit : causality.edits()) {
      List<Object> row = List.of(edit.key, edit.content);
      if (edit.content.isAbsent()) {
        edit.wipedOut |= couldHold.get(edit.number) && !remaining.certain().get(edit.number);
        edit.rolledBack |= couldHold.get(edit.number) && !memory.sight().certain().get(edit.number);
      } else {
        boolean undone =
            !edit.overwrittenBy.isEmpty() && !edit.overwrittenBy.intersects(remaining.possible());
        // Equal content in the backup may be an earlier edit's.
        boolean held =
            elsewhere.contains(row)
                || (here.contains(row) && memory.sight().possible().get(edit.number));
        edit.wipedOut =
            !remaining.possible().get(edit.number)
                || (!held && (edit.wipedOut || undone || before.contains(row)));
      }
    }
    restored = true;
  }

  /** An expired retention may cause extra conflicts, and may let an edit beat a delete unlogged. */
  void allowForPurge() {
    purged = true;
  }

  /** Judges what one pass asked of the resolver, and what it logged. */
  void settled(int at, Map<Conflict, Resolution> asked, List<LoggedConflict> logged) {
    logged.forEach(entry -> noteOwnWrite(at, entry));
    List<Merge> merges = new ArrayList<>();
    asked.forEach((conflict, resolution) -> judge(at, conflict, resolution).ifPresent(merges::add));
    logged.forEach(entry -> judge(at, entry, merges));
  }

  /** Where a sync keeps a deleted parent or removes a row by itself, that is a write of its own. */
  private void noteOwnWrite(int at, LoggedConflict entry) {
    Key key = Key.of(entry.table(), entry.key());
    if (entry.kind() == ConflictKind.FORGOTTEN_DELETE
        || (entry.kind() == ConflictKind.PARENT_DELETED
            && (key.table() == Table.CHILD || entry.winner().isPresent()))) {
      causality.newEdit(at, key, Content.of(entry.winner()), new BitSet());
    }
  }

  private Optional<Merge> judge(int at, Conflict conflict, Resolution resolution) {
    Key key = Key.of(conflict.table(), conflict.key());
    Content local = Content.of(conflict.local());
    Content remote = Content.of(conflict.remote());
    checkReal(at, key, conflict.kind(), local, remote);
    if (!(resolution instanceof Resolution.Merge merge)) {
      return Optional.empty();
    }
    Content merged = Content.of(merge.row());
    BitSet past = causality.impliedBy(at, key, local);
    past.or(causality.impliedBy(at, key, remote));
    boolean novel = !merged.equals(local) && !merged.equals(remote);
    return Optional.of(new Merge(causality.newEdit(at, key, merged, past), novel));
  }

  private void judge(int at, LoggedConflict entry, List<Merge> merges) {
    Key key = Key.of(entry.table(), entry.key());
    Content winner = Content.of(entry.winner());
    Content loser = Content.of(entry.loser());
    trace.count(
        entry.kind() == ConflictKind.PARENT_DELETED ? Event.PARENT_DELETED : Event.CONFLICT);
    trace.note("    %d logs %s of %s: %s beats %s".formatted(at, entry.kind(), key, winner, loser));
    List<Merge> made =
        merges.stream()
            .filter(merge -> merge.edit.key.equals(key) && merge.edit.content.equals(winner))
            .toList();
    for (Merge merge : made) {
      trace.count(Event.MERGE);
      merge.edit.owed = merge.novel;
      causality.sightOf(at).add(merge.edit);
    }
    if (made.isEmpty()) {
      checkReal(at, key, entry.kind(), winner, loser);
    }
    defeat(known(at, key, winner), known(at, key, loser));
  }

  private static void defeat(List<Edit> winners, List<Edit> losers) {
    for (Edit loser : losers) {
      loser.logged = true;
      winners.forEach(winner -> winner.defeated.set(loser.number));
    }
  }

  private void checkReal(int at, Key key, ConflictKind kind, Content one, Content other) {
    String conflict = "%s of %s at %d, between %s and %s".formatted(kind, key, at, one, other);
    if (one.equals(other)) {
      throw new Violation(Violation.Kind.FALSE_CONFLICT, conflict + ", which are equal");
    }
    List<Edit> ones = known(at, key, one);
    List<Edit> others = known(at, key, other);
    if (purged || restored) {
      return;
    }
    if (kind == ConflictKind.PARENT_DELETED) {
      checkOrphan(at, key, one.isAbsent() ? other : one, conflict);
    } else if (!anyPair(ones, others, (a, b) -> !a.saw(b) && !b.saw(a))) {
      if (!anyPair(ones, others, (a, b) -> causality.outranks(a, b) && causality.outranks(b, a))) {
        throw new Violation(Violation.Kind.FALSE_CONFLICT, conflict + ": one saw the other");
      }
      trace.count(Event.CONFLICT_OF_DISAGREEING_RESOLVERS);
    }
  }

  /**
   * The entry is the parent's or a removed child's. Either way a delete must have missed a child.
   */
  private void checkOrphan(int at, Key key, Content row, String conflict) {
    int parent = key.table() == Table.PARENT ? key.id() : row.ref();
    List<Edit> deletes = causality.authors(at, new Key(Table.PARENT, parent), Content.ABSENT);
    List<Edit> children =
        causality.reached(
            at,
            edit ->
                edit.key.table() == Table.CHILD
                    && !edit.content.isAbsent()
                    && edit.content.ref() == parent);
    if (anyPair(deletes, children, (delete, child) -> !delete.saw(child))) {
      return;
    }
    // Resolvers that disagreed can bring back a child that the deleter saw lose.
    if (!anyPair(
        children,
        causality.reached(at, edit -> edit.key.table() == Table.CHILD),
        (a, b) ->
            a.key.equals(b.key)
                && !a.equals(b)
                && causality.outranks(a, b)
                && causality.outranks(b, a))) {
      throw new Violation(Violation.Kind.FALSE_CONFLICT, conflict + ": it saw all the children");
    }
    trace.count(Event.CONFLICT_OF_DISAGREEING_RESOLVERS);
  }

  /**
   * Checks that no edit is lost.
   *
   * @param surviving returns whether some replica holds, or has parked, a content under a key
   */
  void checkNothingLost(BiPredicate<Key, Content> surviving) {
    for (Edit edit : causality.edits()) {
      if (edit.owed
          && !edit.wipedOut
          && !surviving.test(edit.key, edit.content)
          && !isExcused(edit, surviving)) {
        throw new Violation(
            Violation.Kind.LOST_WRITE, edit + " is not present, overwritten, logged or parked");
      }
    }
  }

  private boolean isExcused(Edit edit, BiPredicate<Key, Content> surviving) {
    // No replica holds a delete that a restore took from one and a purge from the others.
    if (purged && edit.rolledBack) {
      return true;
    }
    // An overwrite that a restore has undone excuses nothing.
    BitSet remaining = causality.together().possible();
    return causality.edits().stream()
        .filter(other -> other.key.equals(edit.key) && !edit.saw(other))
        .anyMatch(other ->
            // Concurrent edits with equal content are joined, and then share one fate.
            other.content.equals(edit.content)
                ? (other.logged || other.overwrittenBy.intersects(remaining))
                : purged && edit.content.isAbsent() && surviving.test(edit.key, other.content));
  }

  /** Returns the authors of a content that a replica has shown, which must have some. */
  List<Edit> known(int at, Key key, Content content) {
    List<Edit> authors = causality.authors(at, key, content);
    if (authors.isEmpty() && !content.isAbsent()) {
      throw new Violation(
          Violation.Kind.INVENTED_ROW, "nobody wrote %s = %s for %d".formatted(key, content, at));
    }
    return authors;
  }

  private static boolean anyPair(List<Edit> ones, List<Edit> others, BiPredicate<Edit, Edit> test) {
    return ones.stream().anyMatch(one -> others.stream().anyMatch(other -> test.test(one, other)));
  }

  /** A resolver's answer, which counts as committed once a log shows it. */
  private record Merge(Edit edit, boolean novel) {}

  /** What goes with a database into its backup. */
  record Memory(Sight sight, Map<Key, Edit> lastInserts, BitSet delivered) {}
}
