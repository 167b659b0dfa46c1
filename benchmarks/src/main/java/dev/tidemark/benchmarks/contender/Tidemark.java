package dev.tidemark.benchmarks.contender;

import dev.tidemark.benchmarks.database.Pair;
import java.io.IOException;

/** Tidemark with its default settings: both ways, with conflict detection. */
record Tidemark(Transport transport) implements Contender {
  @Override
  public String name() {
    return transport.name();
  }

  @Override
  public Link connect(Pair pair) throws IOException {
    return new TidemarkLink(pair, transport);
  }
}
