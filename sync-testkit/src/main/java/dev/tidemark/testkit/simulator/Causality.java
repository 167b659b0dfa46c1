package dev.tidemark.testkit.simulator;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Every edit of a history, and who has seen which. It uses no ticks and no version vectors: an edit
 * is known by its content, and travels with each pass.
 */
final class Causality {
  private final List<Edit> edits = new ArrayList<>();
  private final Map<Integer, Sight> sights = new HashMap<>();

  List<Edit> edits() {
    return edits;
  }

  Sight sightOf(int replica) {
    return sights.computeIfAbsent(replica, _ -> new Sight());
  }

  void restore(int replica, Sight sight) {
    sights.put(replica, sight.copy());
  }

  /** Returns what the replicas have seen between them. */
  Sight together() {
    Sight all = new Sight();
    for (Sight sight : sights.values()) {
      all.certain().or(sight.certain());
      all.possible().or(sight.possible());
    }
    return all;
  }

  /** Notes an edit before its commit, since the same transaction may build on it. */
  Edit newEdit(int replica, Key key, Content content, BitSet past) {
    Edit edit = new Edit(edits.size(), key, content, past);
    edits.add(edit);
    sightOf(replica).possible().set(edit.number);
    return edit;
  }

  /** Returns the edits that can have given a replica this content. Deletes, for one, look alike. */
  List<Edit> authors(int replica, Key key, Content content) {
    return reached(replica, edit -> edit.key.equals(key) && edit.content.equals(content));
  }

  List<Edit> reached(int replica, Predicate<Edit> test) {
    return sightOf(replica).possible().stream().mapToObj(edits::get).filter(test).toList();
  }

  /** Returns what whoever holds this content has seen, whichever edit made it. */
  BitSet impliedBy(int replica, Key key, Content content) {
    List<Edit> authors = content.isAbsent() ? List.of() : authors(replica, key, content);
    BitSet common = new BitSet();
    common.set(0, authors.isEmpty() ? 0 : edits.size());
    for (Edit author : authors) {
      BitSet seen = (BitSet) author.past.clone();
      seen.set(author.number);
      common.and(seen);
    }
    // A row can travel ahead of the other rows that its writer had seen.
    return only(common, key::equals);
  }

  BitSet only(BitSet set, Predicate<Key> keys) {
    BitSet kept = new BitSet();
    set.stream().filter(number -> keys.test(edits.get(number).key)).forEach(kept::set);
    return kept;
  }

  /** Returns whether a chain of overwrites and won conflicts leads from one edit to another. */
  boolean outranks(Edit higher, Edit lower) {
    BitSet below = new BitSet();
    below.set(higher.number);
    for (int size = 0; size < below.cardinality(); ) {
      size = below.cardinality();
      for (int number : below.stream().toArray()) {
        below.or(only(edits.get(number).past, higher.key::equals));
        below.or(edits.get(number).defeated);
      }
    }
    return below.get(lower.number);
  }
}
