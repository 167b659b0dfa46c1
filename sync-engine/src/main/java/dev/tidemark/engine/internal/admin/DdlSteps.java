package dev.tidemark.engine.internal.admin;

import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Runs DDL under the replica's lock. */
final class DdlSteps {
  private DdlSteps() {}

  static void run(
      Database database,
      String purpose,
      Deadline deadline,
      Database.Work<Transaction, List<String>> step) {
    deadline.check();
    database.locked(
        purpose,
        deadline,
        tx -> {
          List<String> statements = step.run(tx);
          if (database.dialect().ddl().isTransactional()) {
            execute(tx.connection(), statements);
          } else if (!statements.isEmpty()) {
            // Such DDL commits, which on the lock's own connection would let go of the lock.
            database.beside(tx, second -> execute(second, statements));
          }
          return statements;
        });
  }

  static void execute(Connection connection, List<String> statements) throws SQLException {
    for (String statement : statements) {
      Jdbc.execute(connection, statement);
    }
  }
}
