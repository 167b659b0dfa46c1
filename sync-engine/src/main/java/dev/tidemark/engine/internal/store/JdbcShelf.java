package dev.tidemark.engine.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.protocol.Shelf;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Failure;
import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.internal.hash.Hashes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The shelf of a JDBC replica. */
public final class JdbcShelf implements Shelf {
  private static final int PAGE_ROWS = 1024;
  private static final long NEVER = Long.MAX_VALUE;

  private final Database database;
  private final SqlTable whole;
  private final SqlTable labels;

  public JdbcShelf(Database database) {
    TableSchema shelf = new TrackingTables(database.dialect()).shelf();
    this.database = database;
    this.whole = database.dialect().table(shelf);
    this.labels = database.dialect().table(shelf.project(shelf.columnNames().subList(0, 3)));
  }

  @Override
  public Optional<byte[]> get(String name, long part) {
    return database.peek(
        "read the shelf",
        connection ->
            Optional.ofNullable(
                    Rows.find(connection, whole, Rows.of(hash(name), part), false).getFirst())
                .map(row -> Rows.bytes(row, 3)));
  }

  @Override
  public boolean add(String name, long part, byte[] content, boolean expires) {
    return insert(name, Map.of(part, content), expires);
  }

  @Override
  public void addAll(String name, Map<Long, byte[]> parts, boolean expire) {
    if (!parts.isEmpty() && !insert(name, parts, expire)) {
      Shelf.super.addAll(name, parts, expire);
    }
  }

  /** Adds all of the parts, or none if any is there. */
  private boolean insert(String name, Map<Long, byte[]> parts, boolean expire) {
    long addedAt = expire ? database.clock().millis() : NEVER;
    List<@Nullable Object[]> rows = new ArrayList<>();
    parts.forEach((part, content) -> rows.add(new Object[] {hash(name), part, addedAt, content}));
    try {
      database.unlocked(connection -> whole.insert(connection, rows));
      return true;
    } catch (SQLException e) {
      if (database.dialect().transactions().classify(e) == Failure.DUPLICATE) {
        return false;
      }
      throw database.failure("write to the shelf", e);
    }
  }

  @Override
  public List<Long> parts(String name) {
    return database.peek(
        "read the shelf",
        connection -> {
          List<Long> parts = new ArrayList<>();
          for (Pager pages = labelsOf(name); !pages.isDone(); ) {
            pages.next(connection, PAGE_ROWS).forEach(row -> parts.add(Rows.number(row, 1)));
          }
          return parts;
        });
  }

  @Override
  public void remove(String name) {
    remove(labelsOf(name), row -> true);
  }

  private Pager labelsOf(String name) {
    return new Pager(
        labels, labels.schema().primaryKey(), List.of(hash(name), Long.MIN_VALUE), hash(name));
  }

  public void removeOlderThan(long millis) {
    remove(Pager.byKey(labels), row -> Rows.number(row, 2) < millis);
  }

  private void remove(Pager parts, Predicate<@Nullable Object[]> unwanted) {
    try {
      while (!parts.isDone()) {
        database.unlocked(connection ->
            Rows.write(
                connection,
                labels,
                parts.next(connection, PAGE_ROWS).stream()
                    .filter(unwanted)
                    .map(labels.key()::pick)
                    .toList(),
                List.of(),
                List.of()));
      }
    } catch (SQLException e) {
      throw database.failure("clear the shelf", e);
    }
  }

  private static byte[] hash(String name) {
    return Hashes.sha256().digest(name.getBytes(UTF_8));
  }
}
