package dev.tidemark.benchmarks.contender;

import dev.tidemark.benchmarks.database.Pair;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.floor.Floor;
import dev.tidemark.benchmarks.shape.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** One way of bringing a member up to date. */
public interface Contender {

  /** Returns the floor, Tidemark over each transport, and any peer that was built in. */
  static List<Contender> all() {
    List<Contender> all = new ArrayList<>(List.of(new Floor()));
    Transport.all().forEach(transport -> all.add(new Tidemark(transport)));
    all.addAll(FromCommandLine.all());
    ServiceLoader.load(Contender.class).forEach(all::add);
    return all;
  }

  String name();

  Role role();

  default boolean runsOn(Product product, Shape shape) {
    return true;
  }

  /** Connects to both databases, as a process that has just started would. */
  Link connect(Pair pair) throws Exception;
}
