package dev.tidemark.sqlite.internal;

import static dev.tidemark.sqlite.internal.SqliteSyntax.columns;
import static dev.tidemark.sqlite.internal.SqliteSyntax.literal;
import static dev.tidemark.sqlite.internal.SqliteSyntax.quoted;

import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Capture;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds the rows that a REPLACE removes on a unique index which is newer than the triggers.
 *
 * <p>The first write under such an index keeps a copy of all keys. When the triggers are made
 * again, those that are gone without a trace are logged as deleted. A write looks for new indexes
 * only if the catalog's last object is another than before.
 */
final class KeptKeys {
  private static final String LAST_OBJECT =
      "(select rowid || name || quote(substr(sql, 1, 8)) from sqlite_master order by rowid desc limit 1)";

  private final Capture capture;
  private final Definitions definitions;
  private final TableName name;
  private final String kept;
  private final String table;
  private final String own;

  KeptKeys(Capture capture, Definitions definitions) {
    this.capture = capture;
    this.definitions = definitions;
    this.name = TableName.of(TrackingNames.of(capture, "kept"));
    this.kept = quoted(name);
    this.table = quoted(capture.table().name());
    this.own = "%s where id = %s".formatted(TrackingNames.CAPTURED, capture.id());
  }

  List<String> create() {
    return List.of(
        "create table %s (%s, primary key (%s)) without rowid"
            .formatted(
                kept, columns("", capture.logValueColumns()), columns("", capture.logKeyColumns())),
        "insert into %s select %s, %s, %s, %s, null, 0"
            .formatted(
                TrackingNames.CAPTURED,
                capture.id(),
                literal(capture.table().name().toString()),
                literal(TimeNumber.driverZone().getId()),
                uniqueIndexes()));
  }

  List<String> drop() {
    List<String> statements = new ArrayList<>();
    logVanished().ifPresent(statements::add);
    statements.add("drop table if exists " + kept);
    statements.add("delete from " + own);
    return statements;
  }

  /** Returns the condition that the catalog has changed since the last {@link #check}. */
  String isDue() {
    return "(select last_object from %s) is not %s".formatted(own, LAST_OBJECT);
  }

  String check() {
    return """
    update %1$s set last_object = %2$s,
      keeps_keys = case when keeps_keys then 1 else 2 * (unique_indexes is not %3$s) end
      where id = %4$s and last_object is not %2$s;
    insert into %5$s select %6$s from (select 1 from %7$s and keeps_keys = 2) cross join %8$s held
      where %9$s;
    update %1$s set keeps_keys = 1 where id = %4$s and keeps_keys = 2\
    """
        .formatted(
            TrackingNames.CAPTURED,
            LAST_OBJECT,
            uniqueIndexes(),
            capture.id(),
            kept,
            columns("held.", capture.loggedColumns()),
            own,
            table,
            Triggers.keyIsPresent(capture.table(), "held."));
  }

  String hasAny() {
    return "exists (select 1 from " + kept + ")";
  }

  /** Returns what forgets a row that a delete has taken, which a sync may have done on purpose. */
  String forgetOld() {
    return "delete from %s where (%s) = (%s)"
        .formatted(
            kept,
            columns("", capture.logKeyColumns()),
            columns("+old.", capture.table().primaryKey()));
  }

  private String uniqueIndexes() {
    return "(select group_concat(sql) from sqlite_master where type = 'index' and tbl_name = %s and sql like 'create unique %%')"
        .formatted(literal(capture.table().name().toString()));
  }

  // The copy has the columns of the earlier capture, and the table may have gone or lost its key.
  private Optional<String> logVanished() {
    List<String> key = capture.logKeyColumns();
    TableSchema copy = definitions.find(name).map(Definition::schema).orElse(null);
    boolean comparable =
        definitions.find(capture.log().name()).isPresent()
            && definitions
                .find(capture.table().name())
                .filter(host -> host.schema().primaryKey().equals(capture.table().primaryKey()))
                .isPresent();
    if (copy == null || !comparable || !copy.primaryKey().equals(key)) {
      return Optional.empty();
    }
    // The first comparison can use the table's index, and the second is exact.
    return Optional.of(
        """
        insert into %1$s (%2$s, %3$s) select %4$s, %5$s, %3$s from %6$s
        where not exists (select 1 from %7$s held where (%8$s) = (%9$s) and (%9$s) = (%8$s))
          and (%10$s) not in (select %10$s from %1$s where %11$s = %4$s)\
        """
            .formatted(
                quoted(capture.log().name()),
                columns("", List.of(Capture.OPERATION, Capture.TIME)),
                columns("", copy.columnNames()),
                Capture.DELETE,
                Triggers.NOW,
                kept,
                table,
                columns("held.", capture.table().primaryKey()),
                columns(kept + ".", key),
                columns("", key),
                quoted(Capture.OPERATION)));
  }
}
