package dev.tidemark.engine.dialect;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets a sync get past rows whose refusal ends the whole transaction.
 *
 * <p>No savepoint survives a trigger that throws or rolls back. When that happens, the rows to
 * blame are found by trial and remembered, and the sync is told to start again. This time they are
 * refused without being sent, so the transaction goes on and they can be parked.
 */
public final class FatalWrites {
  private static final String REFUSED = "23000";
  private static final int MAX_REMEMBERED = 100_000;
  private static final Duration UNTIL_MET_AGAIN = Duration.ofDays(1);
  private static final Duration UNTIL_SENT_AGAIN = Duration.ofMinutes(1);

  private final Transactions transactions;
  private final Cache<List<Object>, Refusal> refusals =
      Caffeine.newBuilder()
          .maximumSize(MAX_REMEMBERED)
          .expireAfterWrite(UNTIL_MET_AGAIN)
          .executor(Runnable::run)
          .build();

  /** Serves one kind of write to one table. */
  public FatalWrites(Transactions transactions) {
    this.transactions = transactions;
  }

  /**
   * Writes items, unless one is known to be fatal.
   *
   * @param row gives the values by which an item is recognised
   */
  public <T> void write(
      Connection connection, List<T> items, Function<T, @Nullable Object[]> row, Write<T> write)
      throws SQLException {
    if (refusals.estimatedSize() > 0) {
      refuseIfKnown(identify(items, row));
      for (T item : items) {
        refuseIfKnown(identify(List.of(item), row));
      }
    }
    try {
      write.run(items);
    } catch (TransactionEndedException e) {
      narrowDown(connection, items, row, write, e.refusal());
      throw e;
    }
  }

  private void refuseIfKnown(List<Object> rows) throws SQLException {
    Refusal known = refusals.getIfPresent(rows);
    if (known != null) {
      if (known.metAt() == null) {
        refusals.put(rows, new Refusal(known.error(), System.nanoTime()));
      } else if (System.nanoTime() - known.metAt() > UNTIL_SENT_AGAIN.toNanos()) {
        refusals.invalidate(rows);
        return;
      }
      SQLException error = known.error();
      throw new SQLException(error.getMessage(), REFUSED, error.getErrorCode());
    }
  }

  // Where no half is fatal alone, the whole is remembered, and the engine splits it next time.
  private <T> void narrowDown(
      Connection connection,
      List<T> items,
      Function<T, @Nullable Object[]> row,
      Write<T> write,
      SQLException error)
      throws SQLException {
    boolean narrowed = false;
    int middle = items.size() / 2;
    if (middle > 0) {
      for (List<T> half : List.of(items.subList(0, middle), items.subList(middle, items.size()))) {
        SQLException fatal = trial(connection, half, write);
        if (fatal != null) {
          narrowDown(connection, half, row, write, fatal);
          narrowed = true;
        }
      }
    }
    if (!narrowed) {
      refusals.put(identify(items, row), new Refusal(error, null));
    }
  }

  /** Writes items and takes them back. Returns the refusal, if it was fatal. */
  private <T> @Nullable SQLException trial(Connection connection, List<T> items, Write<T> write)
      throws SQLException {
    try {
      transactions.begin(connection, Transactions.Access.WRITE);
      write.run(items);
      return null;
    } catch (TransactionEndedException e) {
      return e.refusal();
    } catch (SQLException e) {
      if (!transactions.classify(e).blamesRows()) {
        throw e;
      }
      return null;
    } finally {
      transactions.rollback(connection);
    }
  }

  private static <T> List<Object> identify(List<T> items, Function<T, @Nullable Object[]> row) {
    List<Object> values = new ArrayList<>();
    for (T item : items) {
      for (Object value : row.apply(item)) {
        values.add(
            value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : Optional.ofNullable(value));
      }
    }
    return values;
  }

  /**
   * Writes some items.
   *
   * @param <T> their type
   */
  @FunctionalInterface
  public interface Write<T> {
    /** Throws {@link TransactionEndedException} if their refusal has ended the transaction. */
    void run(List<T> items) throws SQLException;
  }

  private record Refusal(SQLException error, @Nullable Long metAt) {}
}
