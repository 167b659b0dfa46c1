package dev.tidemark.engine.internal.store;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.engine.dialect.RowUpdate;
import dev.tidemark.engine.dialect.SqlTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table of peers. */
public final class Peers {
  private final SqlTable table;

  Peers(SqlTable table) {
    this.table = table;
  }

  public Peer read(Connection connection, Role role, ReplicaId id) throws SQLException {
    return read(connection, List.of(role), id).getFirst();
  }

  /** Returns what a peer is in each of some roles, with one query. */
  public List<Peer> read(Connection connection, List<Role> roles, ReplicaId id)
      throws SQLException {
    List<@Nullable Object[]> keys =
        roles.stream()
            .<@Nullable Object[]>map(role -> new Object[] {role.code, id.value()})
            .toList();
    return Rows.find(connection, table, keys, false).stream()
        .map(row -> row == null ? new Peer() : Peer.decode(Rows.bytes(row, 2)))
        .toList();
  }

  public Map<ReplicaId, Peer> all(Connection connection, Role role) throws SQLException {
    Map<ReplicaId, Peer> peers = new LinkedHashMap<>();
    table.match(
        connection,
        List.of("role"),
        Rows.of(role.code),
        false,
        (probe, row) ->
            peers.put(new ReplicaId(Rows.number(row, 1)), Peer.decode(Rows.bytes(row, 2))));
    return peers;
  }

  public void write(Connection connection, Role role, ReplicaId id, Peer peer) throws SQLException {
    @Nullable Object[] row = {role.code, id.value(), peer.encode()};
    if (peer.stored) {
      table.update(connection, List.of(new RowUpdate(new Object[] {row[0], row[1], null}, row)));
    } else {
      table.insert(connection, Rows.of(row));
    }
    peer.stored = true;
  }

  /**
   * What a peer is to this replica. Each role has a row, since only one is written under the lock.
   */
  public enum Role {
    SOURCE(0),
    READER(1);

    private final long code;

    Role(long code) {
      this.code = code;
    }
  }
}
