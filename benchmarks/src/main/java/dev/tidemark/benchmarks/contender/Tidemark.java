package dev.tidemark.benchmarks.contender;

import dev.tidemark.benchmarks.database.Pair;

/** Tidemark with its default settings: both ways, with conflict detection. */
record Tidemark(Transport transport) implements Contender {
  @Override
  public String name() {
    return transport.name();
  }

  @Override
  public Role role() {
    return transport.role();
  }

  @Override
  public Link connect(Pair pair) {
    return new TidemarkLink(pair, transport);
  }
}
