package dev.tidemark.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Threads that each move money between two accounts of their own and write an entry for it, in one
 * transaction. Half a transaction shows as totals that disagree.
 */
final class Bank implements AutoCloseable {
  static final String ACCOUNT =
      "CREATE TABLE account (id {int} PRIMARY KEY, writer {int} NOT NULL, balance {int} NOT NULL)";
  static final String ENTRY =
      "CREATE TABLE entry (id {int} PRIMARY KEY, account_id {int} NOT NULL, amount {int} NOT NULL,"
          + " FOREIGN KEY (account_id) REFERENCES account (id))";

  private final Semaphore allowed = new Semaphore(0);
  private final AtomicInteger transfers = new AtomicInteger();
  private final List<CompletableFuture<Void>> writers = new ArrayList<>();
  private volatile boolean closed;

  /** Opens two accounts in a database, starts their writer, and returns its number. */
  int addWriter(TestDatabase database) {
    int writer = writers.size();
    database.update(
        "INSERT INTO account VALUES (?, ?, 0), (?, ?, 0)",
        2 * writer,
        writer,
        2 * writer + 1,
        writer);
    writers.add(Threads.start(() -> write(database, writer)));
    return writer;
  }

  /** Lets the writers make more transfers. Their pace follows the test's, on any machine. */
  void allow(int more) {
    allowed.release(more);
  }

  /** Returns the number of transfers begun, all of which have committed once the bank is closed. */
  long transfers() {
    return transfers.get();
  }

  /** Asserts that a database which only receives a writer's rows holds whole transactions. */
  static void assertWhole(TestDatabase receiver, int writer) {
    long entered =
        receiver.number(
            "SELECT COALESCE(SUM(amount), 0) FROM entry WHERE account_id = ?", 2 * writer);
    assertThat(receiver.column("SELECT balance FROM account WHERE writer = ? ORDER BY id", writer))
        .as("the balances of writer %d in %s", writer, receiver)
        .containsExactly(entered, -entered);
  }

  private void write(TestDatabase database, int writer) {
    for (allowed.acquireUninterruptibly(); !closed; allowed.acquireUninterruptibly()) {
      int id = transfers.incrementAndGet();
      int amount = 1 + id % 9;
      database.inTransaction(host -> {
        host.update("UPDATE account SET balance = balance + ? WHERE id = ?", amount, 2 * writer);
        host.update("INSERT INTO entry VALUES (?, ?, ?)", id, 2 * writer, amount);
        Threads.sleep(id % 3);
        host.update(
            "UPDATE account SET balance = balance - ? WHERE id = ?", amount, 2 * writer + 1);
      });
    }
  }

  /** Stops the writers, and fails if any of them met an error. */
  @Override
  public void close() {
    closed = true;
    allowed.release(writers.size());
    writers.forEach(Threads::await);
  }
}
