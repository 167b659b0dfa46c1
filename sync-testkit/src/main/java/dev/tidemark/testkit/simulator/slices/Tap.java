package dev.tidemark.testkit.simulator.slices;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Row;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Listens on every link for a key or a stamp that was never the member's to know. */
final class Tap {
  private final List<Site> sites;
  private final Map<Site, Set<Object>> known = new HashMap<>();

  private final List<String> leaks = new ArrayList<>();

  Tap(List<Site> sites) {
    this.sites = sites;
  }

  /** Notes what a site holds, and what its members may have of that, as it is now. */
  synchronized void look(Site site) {
    Map<Long, Row> held = site.rows();
    for (Site above = site; above != null; above = above.parent) {
      learn(above, held); // It may upload any of them.
    }
    for (Site member : sites) {
      if (site.equals(member.parent)) {
        learn(member, site.rowsOf(member.recentReps));
      }
    }
  }

  private void learn(Site site, Map<Long, Row> rows) {
    rows.forEach((key, row) -> {
      knownTo(site).add(key);
      Table.STAMPED.forEach(column -> knownTo(site).add(row.get(column)));
    });
  }

  synchronized void hear(Site member, Batch batch) {
    for (Batch.Section section : batch.sections()) {
      for (Change change : section.changes()) {
        if (!mayKnow(member, change.values())) {
          // The sync itself may have just brought the row into the slice.
          look(member);
          look(requireNonNull(member.parent));
        }
        if (!mayKnow(member, change.values())) {
          leaks.add(member + " heard " + change.values());
        }
      }
    }
  }

  private boolean mayKnow(Site member, List<?> values) {
    return knownTo(member).contains(values.getFirst())
        && knownTo(member).containsAll(values.stream().filter(String.class::isInstance).toList());
  }

  synchronized void check() {
    Breach.unless(leaks.isEmpty(), "Leak", leaks);
  }

  private Set<Object> knownTo(Site site) {
    return known.computeIfAbsent(site, _ -> new HashSet<>());
  }
}
