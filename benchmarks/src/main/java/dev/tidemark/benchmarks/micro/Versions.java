package dev.tidemark.benchmarks.micro;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Version;

/** The versions of one row at a hub and a member, in the ways that they may stand to each other. */
final class Versions {
  static final ReplicaId HUB = new ReplicaId(1);
  static final ReplicaId MEMBER = new ReplicaId(2);
  static final Version BASELINE = Version.baseline(Knowledge.of(HUB, 1));

  private static final long NOW = 1_800_000_000_000L;

  private Versions() {}

  /** Returns the version of a write on top of another. */
  static Version after(Version earlier, ReplicaId writer, long tick) {
    Knowledge vector = earlier.vector().with(writer, tick);
    return new Version(vector, new Dot(writer, tick), NOW + tick, null, Version.Kind.WRITE);
  }
}
