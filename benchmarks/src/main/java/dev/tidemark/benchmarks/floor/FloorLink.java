package dev.tidemark.benchmarks.floor;

import dev.tidemark.benchmarks.contender.Changes;
import dev.tidemark.benchmarks.contender.Link;
import dev.tidemark.benchmarks.contender.Step;
import dev.tidemark.benchmarks.database.Batch;
import dev.tidemark.benchmarks.database.Pair;
import dev.tidemark.benchmarks.database.Sql;
import dev.tidemark.benchmarks.shape.Table;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The least that plain JDBC must do for each workload, table by table on two connections. */
final class FloorLink implements Link {
  private final Pair pair;
  private final Connection hub;
  private final Connection member;
  private final List<BatchCopier> copiers = new ArrayList<>();

  FloorLink(Pair pair) throws SQLException {
    this.pair = pair;
    hub = pair.product().connect(pair.hubUrl());
    member = pair.product().connect(pair.memberUrl());
    for (Table table : pair.tables()) {
      copiers.add(new Route(pair.product(), hub, table, member, table).copier());
    }
  }

  /** The floor tracks nothing, so that the host's writes beside it are the untracked ones. */
  @Override
  public void track() {}

  @Override
  public void load() throws Exception {
    for (BatchCopier copier : copiers) {
      copier.load(copier.source.select(pair.filtered()));
    }
    commit();
  }

  @Override
  public void sync(Changes changes) throws Exception {
    if (changes.size() == 0) {
      // The least that finding nothing to do can cost: a question to each side.
      ask(hub);
      ask(member);
      return;
    }
    for (int i = copiers.size() - 1; i >= 0; i--) {
      copiers.get(i).delete(changes.deleted());
    }
    for (BatchCopier copier : copiers) {
      copier.write(changes.updated(), changes.inserted());
    }
    commit();
  }

  private static void ask(Connection connection) throws SQLException {
    connection.setAutoCommit(true);
    Sql.number(connection, "SELECT 1");
    connection.setAutoCommit(false);
  }

  /** Copies the member's rows into spare tables at the hub, and then overwrites them. */
  @Override
  public void settleConflicts(Changes changes) throws Exception {
    for (BatchCopier copier : toSpareTables()) {
      copier.write(List.of(), changes.updated());
    }
    commit();
    sync(changes);
  }

  @Override
  public void reconcile(Changes differing) throws Exception {
    verify(differing);
    sync(differing);
  }

  /** Reads every value of one side, and then of the other, and compares nothing. */
  @Override
  public void verify(Changes differing) throws SQLException {
    for (Connection side : List.of(hub, member)) {
      for (BatchCopier copier : copiers) {
        copier.read(side, copier.source.selectAll(), row -> {});
      }
    }
    commit();
  }

  /** Deletes as many rows, by their keys, from spare tables at the hub. */
  @Override
  public Step cleanup(Changes deletes) throws Exception {
    List<BatchCopier> spares = toSpareTables();
    for (BatchCopier spare : spares) {
      Table table = spare.target;
      try (Batch rows = new Batch(pair.product(), hub, table.insertKey())) {
        for (Object[] key : deletes.deleted()) {
          rows.add(key);
        }
        rows.flush();
      }
    }
    commit();
    return () -> {
      for (BatchCopier spare : spares) {
        spare.delete(deletes.deleted());
      }
      commit();
    };
  }

  /** A first load straight from the hub. */
  @Override
  public Step snapshot(Path folder) {
    return this::load;
  }

  private List<BatchCopier> toSpareTables() throws SQLException {
    List<BatchCopier> spares = new ArrayList<>();
    for (Table table : pair.tables()) {
      Sql.execute(hub, table.spare().create(pair.product()::type, false));
      spares.add(new Route(pair.product(), member, table, hub, table.spare()).copier());
    }
    return spares;
  }

  private void commit() throws SQLException {
    member.commit();
    hub.commit();
  }

  @Override
  public void close() throws SQLException {
    try (hub) {
      member.close();
    }
  }
}
