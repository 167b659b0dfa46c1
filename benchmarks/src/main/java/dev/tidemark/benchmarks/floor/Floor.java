package dev.tidemark.benchmarks.floor;

import dev.tidemark.benchmarks.contender.Contender;
import dev.tidemark.benchmarks.contender.Link;
import dev.tidemark.benchmarks.contender.Role;
import dev.tidemark.benchmarks.database.Pair;
import java.sql.SQLException;

/** Plain JDBC, one way, with no tracking and no conflict detection, and told which keys changed. */
public final class Floor implements Contender {
  @Override
  public String name() {
    return "floor";
  }

  @Override
  public Role role() {
    return Role.FLOOR;
  }

  @Override
  public Link connect(Pair pair) throws SQLException {
    return new FloorLink(pair);
  }
}
