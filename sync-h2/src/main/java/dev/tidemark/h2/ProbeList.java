package dev.tidemark.h2;

import dev.tidemark.api.schema.Column;
import dev.tidemark.engine.dialect.Layout;
import dev.tidemark.engine.dialect.SqlTable;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Some probes of one column, as the list of an IN. A query for each would cost three times as much,
 * and to a server a round trip too. Rows find their probes by Java's equality, so it serves only
 * the types in which H2 agrees with that.
 */
final class ProbeList {
  static final int SIZE = 32;

  private final List<@Nullable Object[]> probes;
  private final int first;
  private final int end;

  /** Takes as many probes as there are from one position on, up to a size. */
  ProbeList(List<@Nullable Object[]> probes, int first, int size) {
    this.probes = probes;
    this.first = first;
    this.end = Math.min(probes.size(), first + size);
  }

  static boolean serves(Layout by, List<@Nullable Object[]> probes) {
    Column column = by.mappings().getFirst().column();
    Class<?> type =
        switch (column.kind()) {
          case INTEGER -> Long.class;
          case UUID -> UUID.class;
          // Other binary types may be padded. Only Tidemark's own have no declaration.
          case BINARY -> column.type().declaration().isEmpty() ? byte[].class : Void.class;
          default -> Void.class;
        };
    return by.size() == 1 && probes.stream().allMatch(probe -> type.isInstance(probe[0]));
  }

  /** Binds so many parameters, repeating the last probe if there are too few. */
  void bind(PreparedStatement statement, int size) throws SQLException {
    for (int i = 0; i < size; i++) {
      statement.setObject(i + 1, probes.get(Math.min(first + i, end - 1))[0]);
    }
  }

  /** Hands on a row for each probe that its column's value equals. */
  void match(@Nullable Object value, @Nullable Object[] row, SqlTable.Matches matches) {
    boolean shared = false;
    for (int probe = first; probe < end; probe++) {
      if (Objects.deepEquals(probes.get(probe)[0], value)) {
        matches.found(probe, shared ? row.clone() : row);
        shared = true;
      }
    }
  }
}
