package dev.tidemark.testkit.simulator.slices;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.SyncDirection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;

/**
 * A history to play.
 *
 * @param seats the hub, and then each member after its parent
 * @param membersWin whether a conflict goes to the member rather than to its parent
 */
record Script(List<Seat> seats, boolean membersWin, List<Step> steps) {
  static final int REPS = 3;
  static final int FIRST_ROWS = 4;

  /** A replica's place. One with no reps has no filter, and holds all that its parent does. */
  record Seat(int product, int parent, Set<Integer> reps) {}

  static Script draw(long seed, int products) {
    return new Dice(new SplittableRandom(seed)).script(products);
  }

  /** Adds a backup of a member that has none below it, and a later restore. */
  Script withRestore(long seed) {
    SplittableRandom random = new SplittableRandom(~seed);
    int node = seats.size() - 1;
    int backUp = random.nextInt(seats.size() - 1, steps.size());
    List<Step> more = new ArrayList<>(steps);
    more.add(random.nextInt(backUp, steps.size()) + 1, new Step.Restore(node));
    more.add(backUp, new Step.BackUp(node));
    return new Script(seats, membersWin, more);
  }

  Script without(int from, int to) {
    List<Step> fewer = new ArrayList<>(steps);
    fewer.subList(from, Math.min(to, fewer.size())).clear();
    return new Script(seats, membersWin, fewer);
  }

  private record Dice(SplittableRandom random) {
    Script script(int products) {
      List<Seat> seats = new ArrayList<>(List.of(new Seat(random.nextInt(products), -1, Set.of())));
      for (int members = random.nextInt(1, 4); members > 0; members--) {
        int parent = oneIn(2) ? 0 : random.nextInt(seats.size());
        seats.add(
            new Seat(
                random.nextInt(products),
                parent,
                seats.size() > 1 && oneIn(5) ? Set.of() : reps()));
      }
      // Writes to few tables meet each other more often.
      List<Table> tables =
          pick(
              List.of(
                  List.of(Table.values()),
                  List.of(Table.CUSTOMER, Table.PURCHASE),
                  List.of(Table.CUSTOMER, Table.PURCHASE, Table.ITEM),
                  List.of(Table.PRODUCT, Table.LICENCE)));
      List<Step> steps = new ArrayList<>();
      for (int member = 1; member < seats.size(); member++) {
        steps.add(sync(member, seats.size(), tables));
      }
      for (int left = random.nextInt(15, 60); left > 0; left--) {
        steps.add(step(seats.size(), tables));
      }
      return new Script(seats, oneIn(3), steps);
    }

    private Step step(int nodes, List<Table> tables) {
      int roll = random.nextInt(100);
      if (roll < 62) {
        return write(nodes, tables);
      } else if (roll < 92) {
        return sync(random.nextInt(1, nodes), nodes, tables);
      }
      return roll < 96
          ? new Step.Reassign(random.nextInt(1, nodes), reps())
          : new Step.CleanUp(random.nextInt(nodes));
    }

    private Step.Write write(int nodes, List<Table> tables) {
      return new Step.Write(
          random.nextInt(nodes),
          pick(List.of(Step.Operation.values())),
          pick(tables),
          random.nextInt(2 * FIRST_ROWS),
          random.nextInt(REPS),
          random.nextInt(2 * FIRST_ROWS));
    }

    private Step.Sync sync(int member, int nodes, List<Table> tables) {
      return new Step.Sync(
          member,
          oneIn(4) ? pick(List.of(SyncDirection.values())) : SyncDirection.BOTH,
          pick(List.of(ApplyMode.values())),
          oneIn(3) ? pick(List.of(Step.Fault.values())) : Step.Fault.NONE,
          random.nextInt(4),
          oneIn(5) ? write(nodes, tables) : null);
    }

    private Set<Integer> reps() {
      return new TreeSet<>(List.of(random.nextInt(REPS), random.nextInt(REPS)));
    }

    private boolean oneIn(int chances) {
      return random.nextInt(chances) == 0;
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
