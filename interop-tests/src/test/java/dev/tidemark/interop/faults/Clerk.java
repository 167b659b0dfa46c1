package dev.tidemark.interop.faults;

import dev.tidemark.api.Row;
import dev.tidemark.api.Scope;
import dev.tidemark.testkit.SqlFailure;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.Transaction;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;

/**
 * A host's writer. Each write puts a new token into its row and, in the same transaction, notes in
 * an unsynced journal which token it replaced. So the journal holds exactly the writes that the
 * database has kept. A row's key is the token of its insert.
 *
 * @param tenant turns a random tenant into one that this clerk may write
 * @param customers about how many customers it keeps, each with two orders
 */
record Clerk(TestDatabase database, IntSupplier tokens, IntUnaryOperator tenant, int customers) {
  static final int TENANTS = 4;
  static final List<String> TABLES = List.of("customer", "orders");
  static final Scope SCOPE = Scope.builder("shop").tables("customer", "orders").build();

  static void createTables(TestDatabase hub) {
    hub.execute(
        "CREATE TABLE customer (id {int} PRIMARY KEY, tenant {int}, token {int}, replaced {int})",
        "CREATE TABLE orders (id {int} PRIMARY KEY, customer_id {int} NOT NULL REFERENCES customer (id),"
            + " token {int}, replaced {int})");
  }

  static void createJournal(TestDatabase database) {
    database.execute(
        "CREATE TABLE journal (token {int} PRIMARY KEY, id {int}, replaced {int}, deletes {int})");
  }

  /** Makes one transaction. It may lose a race with a sync, or its database, as any host's may. */
  void write() {
    write(transaction -> {});
  }

  void write(Consumer<Transaction> beforeCommit) {
    try {
      List<Object> parents = database.column("SELECT id FROM customer");
      List<Object> children = database.column("SELECT id FROM orders");
      database.inTransaction(transaction -> {
        write(transaction, parents, children);
        beforeCommit.accept(transaction);
      });
    } catch (SqlFailure e) {
      // The journal tells whether it was kept.
    }
  }

  private void write(Transaction transaction, List<Object> parents, List<Object> children) {
    int dice = ThreadLocalRandom.current().nextInt(20);
    if (parents.isEmpty() || (dice < 3 && parents.size() < customers)) {
      int parent = insert(transaction, "customer", anyTenant());
      insert(transaction, "orders", parent);
    } else if (dice < 3) {
      Object parent = any(parents);
      update(transaction, "customer", parent, "");
      for (Object child :
          transaction.column("SELECT id FROM orders WHERE customer_id = ?", parent)) {
        delete(transaction, "orders", child);
      }
      delete(transaction, "customer", parent);
    } else if (children.isEmpty() || (dice < 8 && children.size() < 2 * customers)) {
      insert(transaction, "orders", any(parents));
    } else if (dice < 8) {
      delete(transaction, "orders", any(children));
    } else if (dice == 8) {
      update(transaction, "customer", any(parents), ", tenant = " + anyTenant());
    } else if (dice == 9) {
      update(transaction, "orders", any(children), ", customer_id = " + any(parents));
    } else if (dice < 15) {
      update(transaction, "customer", any(parents), "");
    } else {
      update(transaction, "orders", any(children), "");
    }
  }

  private int insert(Transaction transaction, String table, Object owner) {
    int token = tokens.getAsInt();
    transaction.update("INSERT INTO " + table + " VALUES (?, ?, ?, 0)", token, owner, token);
    transaction.update("INSERT INTO journal VALUES (?, ?, 0, 0)", token, token);
    return token;
  }

  private int update(Transaction transaction, String table, Object id, String more) {
    int token = tokens.getAsInt();
    transaction.update(
        "UPDATE " + table + " SET replaced = token, token = ?" + more + " WHERE id = ?", token, id);
    for (Row row :
        transaction.query(
            "SELECT replaced FROM " + table + " WHERE id = ? AND token = ?", id, token)) {
      transaction.update("INSERT INTO journal VALUES (?, ?, ?, 0)", token, id, row.get("replaced"));
    }
    return token;
  }

  // The update locks the row, so that what it replaces is what is deleted.
  private void delete(Transaction transaction, String table, Object id) {
    int token = update(transaction, table, id, "");
    transaction.update("DELETE FROM " + table + " WHERE id = ? AND token = ?", id, token);
    transaction.update("UPDATE journal SET deletes = 1 WHERE token = ?", token);
  }

  private int anyTenant() {
    return tenant.applyAsInt(ThreadLocalRandom.current().nextInt(TENANTS));
  }

  private static Object any(List<Object> ids) {
    return ids.get(ThreadLocalRandom.current().nextInt(ids.size()));
  }
}
