package dev.tidemark.engine.internal.admin;

import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.Pager;
import dev.tidemark.engine.internal.store.TableLedger;
import dev.tidemark.engine.internal.store.TrackedTable;
import dev.tidemark.engine.internal.store.Transaction;
import java.util.List;
import java.util.Optional;

/**
 * One table whose tracking is lifted. The ledger names whose it is, so that a process can take over
 * from one that died, and one that is still alive then leaves the table alone.
 */
record Lift(Database database, TableName table, long owner) {
  int tableId() {
    return TrackedTable.idOf(table);
  }

  /** Returns the table's entry if the lift is still this owner's. */
  Optional<TableLedger> entry(Transaction tx) {
    return Optional.ofNullable(tx.ledger().tables.get(tableId()))
        .filter(entry -> entry.liftedBy == owner);
  }

  /** Runs a step in a transaction of its own, and returns false if another has taken over. */
  boolean step(Database.Step step) {
    return database.locked(
        "migrate table " + table,
        Deadline.NONE,
        tx -> {
          boolean own = entry(tx).isPresent();
          if (own) {
            step.run(tx);
          }
          return own;
        });
  }

  /** Runs a step for each page. */
  void forEachPage(Pager pages, Database.Step step) {
    boolean own = true;
    while (own && !pages.isDone()) {
      own = step(step);
    }
  }

  void run(Database.Work<Transaction, List<String>> statements) {
    try {
      DdlSteps.run(
          database,
          "migrate table " + table,
          Deadline.NONE,
          tx -> entry(tx).isPresent() ? statements.run(tx) : List.of());
    } finally {
      database.forgetSchema();
    }
  }
}
