package dev.tidemark.engine.internal.store;

import dev.tidemark.engine.dialect.SqlTable;
import dev.tidemark.engine.dialect.Transactions;
import dev.tidemark.engine.internal.hash.RowKey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks all rows of a table in key order, each with its version if it has one. */
public final class TableScan {
  private static final int VERSIONS_KEPT = 16_384;

  private final TrackedTable table;
  private final SqlTable rows;
  private final Pager pager;
  private final PageSize pageSize;
  private final Map<RowKey, RowVersion> overlay;
  private @Nullable Map<RowKey, RowVersion> allVersions;
  private boolean started;

  /**
   * Starts past a key.
   *
   * @param overlay versions that replace those which the connection sees
   */
  public TableScan(
      TrackedTable table,
      SqlTable rows,
      List<@Nullable Object> afterKey,
      Map<RowKey, RowVersion> overlay,
      long pageBytes) {
    this.table = table;
    this.rows = rows;
    this.pager = new Pager(rows, table.schema().primaryKey(), afterKey, null);
    this.pageSize = new PageSize(rows.schema(), pageBytes);
    this.overlay = overlay;
  }

  /** Visits every row that has no version of its own. */
  public static void forEachBaselineRow(
      Connection connection,
      TrackedTable table,
      SqlTable rows,
      Transactions.Writes afterEachPage,
      Consumer<@Nullable Object[]> visitor)
      throws SQLException {
    TableScan scan = new TableScan(table, rows, List.of(), Map.of(), 2 << 20);
    while (scan.hasNext()) {
      scan.next(
          connection,
          (row, version) -> {
            if (version == null) {
              visitor.accept(row);
            }
          });
      afterEachPage.run();
    }
  }

  public boolean hasNext() {
    return !pager.isDone();
  }

  /** Visits the next page. */
  public void next(Connection connection, Visitor visitor) throws SQLException {
    if (!started) {
      started = true;
      allVersions = readIfFew(connection);
    }
    List<@Nullable Object[]> page = pager.next(connection, pageSize.rows(), pageSize.bytes());
    pageSize.learn(page);
    if (allVersions != null && allVersions.isEmpty()) {
      page.forEach(row -> visitor.row(row, null));
      return;
    }
    List<RowKey> keys = page.stream().map(row -> table.key(rows.key().pick(row))).toList();
    Map<RowKey, RowVersion> known = allVersions == null ? overlay : allVersions;
    @Nullable RowVersion[] stored =
        allVersions == null ? table.versions().find(connection, keys) : new RowVersion[keys.size()];
    for (int i = 0; i < stored.length; i++) {
      RowVersion version = known.get(keys.get(i));
      visitor.row(page.get(i), version == null ? stored[i] : version);
    }
  }

  // Most rows of a large table have no version, and then one read saves a look-up for each.
  private @Nullable Map<RowKey, RowVersion> readIfFew(Connection connection) throws SQLException {
    List<@Nullable Object[]> stored = table.versions().all().next(connection, VERSIONS_KEPT);
    if (stored.size() == VERSIONS_KEPT) {
      return null;
    }
    Map<RowKey, RowVersion> versions = new HashMap<>();
    stored.stream()
        .map(VersionTable::decode)
        .forEach(version -> versions.put(version.key(), version));
    versions.putAll(overlay);
    return versions;
  }

  /** Receives rows. */
  @FunctionalInterface
  public interface Visitor {
    void row(@Nullable Object[] row, @Nullable RowVersion version);
  }
}
