package dev.tidemark.benchmarks.peer;

import dev.tidemark.benchmarks.contender.Contender;
import dev.tidemark.benchmarks.contender.Link;
import dev.tidemark.benchmarks.contender.Role;
import dev.tidemark.benchmarks.database.H2;
import dev.tidemark.benchmarks.database.Pair;
import dev.tidemark.benchmarks.database.Postgres;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.shape.Shape;
import java.io.IOException;

/** SymmetricDS both ways, with its default conflict detection: the like of Tidemark. */
public class SymmetricDs implements Contender {
  @Override
  public String name() {
    return "symmetricds";
  }

  @Override
  public boolean runsOn(Product product, Shape shape) {
    return (product instanceof H2 || product instanceof Postgres) && shape.tables() == 1;
  }

  @Override
  public Role role() {
    return Role.PEER;
  }

  @Override
  public Link connect(Pair pair) throws IOException {
    return new Engines(pair, true);
  }

  /** SymmetricDS at its fastest: one way, with conflict detection given up. */
  public static final class OneWay extends SymmetricDs {
    @Override
    public String name() {
      return "symmetricds-one-way";
    }

    @Override
    public Link connect(Pair pair) throws IOException {
      return new Engines(pair, false);
    }
  }
}
