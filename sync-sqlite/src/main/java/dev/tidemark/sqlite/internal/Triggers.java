package dev.tidemark.sqlite.internal;

import static dev.tidemark.sqlite.internal.SqliteSyntax.columns;
import static dev.tidemark.sqlite.internal.SqliteSyntax.literal;
import static dev.tidemark.sqlite.internal.SqliteSyntax.quoted;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.dialect.Capture;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The triggers of one table, in plain SQL, so that they fire in any program.
 *
 * <p>The rows that a REPLACE deletes fire no trigger, and a BEFORE trigger cannot tell whether its
 * write will replace them, update them or be ignored. So it only notes the rows that the write
 * collides with as <em>at risk</em>. The AFTER trigger, which fires only if the write took place,
 * logs those that are gone. A note that a write leaves behind is dropped by a later one.
 */
final class Triggers {
  static final String NOW = "cast(round((julianday('now') - 2440587.5) * 86400000) as integer)";
  private static final List<String> ROLES =
      List.of(
          "before_insert",
          "before_update",
          "insert",
          "update",
          "rekey",
          "delete",
          "replace_insert",
          "replace_update",
          "replace_delete");

  /** A host's trigger may write the table between ours, so notes outlive this many newer ones. */
  private static final int KEPT_NOTES = 64;

  private final Capture capture;
  private final Definition definition;
  private final TableSchema schema;
  private final String table;
  private final String log;
  private final String atRisk;
  private final String unmuted;
  private final KeptKeys kept;

  Triggers(Capture capture, Definitions definitions) {
    this.capture = capture;
    this.definition = definitions.of(capture.table());
    this.kept = new KeptKeys(capture, definitions);
    this.schema = definition.schema();
    this.table = quoted(schema.name());
    this.log = quoted(capture.log().name());
    this.atRisk = name("at_risk");
    this.unmuted =
        "not exists (select 1 from %s where id = %s)".formatted(TrackingNames.MUTED, capture.id());
  }

  static Set<String> names(Capture capture) {
    return ROLES.stream().map(role -> TrackingNames.of(capture, role)).collect(toSet());
  }

  /** Returns what the triggers depend on that a portable schema does not show. */
  static String revision(Definition table) {
    return collisions(table).collect(joining("\n", table.sql(), ""));
  }

  List<String> drop() {
    List<String> statements = new ArrayList<>(kept.drop());
    Stream.concat(ROLES.stream(), Stream.of("mark"))
        .forEach(role -> statements.add("drop trigger if exists " + name(role)));
    statements.add("drop table if exists " + atRisk);
    return statements;
  }

  List<String> create() {
    List<String> statements = drop();
    statements.addAll(marking());
    statements.addAll(kept.create());
    statements.addAll(logging());
    statements.addAll(catchingReplaces());
    return statements;
  }

  private List<String> marking() {
    String marked =
        "(select 1 from %s where id = %s)".formatted(TrackingNames.MARKED, capture.id());
    String mark = "insert into %s select %s".formatted(TrackingNames.MARKED, capture.id());
    return List.of(
        "%s where exists (select 1 from %s) and not exists %s".formatted(mark, log, marked),
        "create trigger %s after insert on %s when not exists %s begin %s; end"
            .formatted(name("mark"), log, marked, mark));
  }

  private List<String> logging() {
    String keyChanged = changed(schema.primaryKey());
    return List.of(
        trigger("insert", "after insert", unmuted).of(requireKey(), append(Capture.INSERT, "new.")),
        trigger(
                "update",
                "after update",
                unmuted + " and not " + keyChanged + " and " + contentChanged())
            .of(append(Capture.UPDATE, timeOfUpdate(), "old.")),
        trigger("rekey", "after update", unmuted + " and " + keyChanged)
            .of(requireKey(), append(Capture.DELETE, "old."), append(Capture.INSERT, "new.")),
        trigger("delete", "after delete", unmuted).of(append(Capture.DELETE, "old.")));
  }

  private List<String> catchingReplaces() {
    List<String> colliding = collisions(definition).toList();
    List<String> others =
        colliding.stream().map(one -> one + " and not (" + hasKey("", "old.") + ")").toList();

    String keyChanged = changed(schema.primaryKey());
    String mayCollide = changed(collidingColumns());
    String notes = "exists (select 1 from " + atRisk + ")";
    return List.of(
        "create table %s (noted_at, %s)".formatted(atRisk, columns("", capture.logValueColumns())),
        trigger(
                "before_insert",
                "before insert",
                kept.isDue() + " or " + unmuted + " and " + any(colliding))
            .of(kept.check(), note(colliding)),
        trigger(
                "before_update",
                "before update",
                kept.isDue() + " or " + mayCollide + " and " + any(others))
            .of(kept.check(), note(others)),
        trigger("replace_insert", "after insert", notes).of(logReplaced(noteHasKey("new."))),
        trigger("replace_update", "after update", notes + " and " + mayCollide)
            .of(
                forget() + " and " + keyChanged,
                logReplaced(keyChanged + " and " + noteHasKey("new."))),
        // A victim's cascade can delete the very row being updated, which then fires no trigger.
        trigger("replace_delete", "after delete", notes + " or " + kept.hasAny())
            .of(kept.forgetOld(), forget(), logReplaced("0")));
  }

  // Before an update, SQLite computes a generated column only from those that the trigger names.
  private List<String> collidingColumns() {
    List<String> unique =
        definition.uniques().stream().flatMap(key -> key.columnsIn(schema)).distinct().toList();
    boolean generated =
        schema.columns().stream().anyMatch(c -> !c.insertable() && unique.contains(c.name()));
    return generated
        ? Stream.concat(unique.stream(), schema.columnNames().stream()).distinct().toList()
        : unique;
  }

  private static Stream<String> collisions(Definition table) {
    return table.uniques().stream().map(key -> "(" + key.collision(table.schema()) + ")");
  }

  private Head trigger(String role, String event, String condition) {
    return new Head(
        "create trigger %s %s on %s\nwhen %s".formatted(name(role), event, table, condition));
  }

  private String append(int operation, String row) {
    return append(operation, NOW, row);
  }

  private String append(int operation, String time, String row) {
    List<String> logged = capture.loggedColumns();
    return "%s select %s, %s, %s where %s"
        .formatted(intoLog(), operation, time, columns(row, logged), keyIsPresent(row));
  }

  private String intoLog() {
    return "insert into %s (%s)".formatted(log, columns("", capture.log().columnNames()));
  }

  // SQLite lets NULL into most primary keys, where it would name no row.
  private String requireKey() {
    String message = "Table " + schema.name() + " is synced, so its primary key cannot hold NULL";
    return "select raise(abort, %s) where not (%s)"
        .formatted(literal(message), keyIsPresent("new."));
  }

  private String keyIsPresent(String row) {
    return keyIsPresent(schema, row);
  }

  static String keyIsPresent(TableSchema table, String row) {
    return table.primaryKey().stream()
        .map(column -> row + quoted(column) + " is not null")
        .collect(joining(" and "));
  }

  // 'now' stands still during a statement, so a note with another time is of an earlier one.
  private String note(List<String> colliding) {
    List<String> searches = new ArrayList<>();
    String foundBefore = "0";
    for (String condition : colliding) {
      searches.add(
          "select julianday('now'), %s from %s where %s and %s and not coalesce(%s, 0)"
              .formatted(
                  columns("", capture.loggedColumns()),
                  source(),
                  condition,
                  keyIsPresent(""),
                  foundBefore));
      foundBefore += " or " + condition;
    }
    return """
    delete from %1$s where noted_at <> julianday('now')
      or _rowid_ <= (select max(_rowid_) from %1$s) - %2$s;
            insert into %1$s %3$s\
    """
        .formatted(atRisk, KEPT_NOTES, String.join("\n  union all ", searches));
  }

  private String forget() {
    return "delete from " + atRisk + " where " + noteHasKey("old.");
  }

  /** A noted row was replaced if its key is gone, or if another row has just taken that key. */
  private String logReplaced(String keyIsTaken) {
    String replaced =
        "(%s or not exists (select 1 from %s held where %s))"
            .formatted(keyIsTaken, table, noteHasKey("held."));
    return """
    delete from %1$s where noted_at <> julianday('now');
    %2$s select %3$s, %4$s, %5$s from (select max(_rowid_), * from %1$s where %6$s
      group by %7$s) where %8$s;
    delete from %1$s where %6$s\
    """
        .formatted(
            atRisk,
            intoLog(),
            Capture.DELETE,
            NOW,
            columns("", capture.logValueColumns()),
            replaced,
            columns("", capture.logKeyColumns()),
            unmuted);
  }

  private String noteHasKey(String row) {
    return same(
        qualified(row, schema.primaryKey()), qualified(atRisk + ".", capture.logKeyColumns()));
  }

  private String hasKey(String one, String other) {
    return same(qualified(one, schema.primaryKey()), qualified(other, schema.primaryKey()));
  }

  // The first comparison can use an index of any collation, and the second is exact.
  private static String same(List<String> left, List<String> right) {
    return IntStream.range(0, left.size())
        .mapToObj(
            i -> "%1$s = %2$s and %1$s = %2$s collate binary".formatted(left.get(i), right.get(i)))
        .collect(joining(" and "));
  }

  private static List<String> qualified(String prefix, List<String> columns) {
    return columns.stream().map(column -> prefix + quoted(column)).toList();
  }

  /**
   * A trigger cannot name a column that is added later, so then it takes any update as a change.
   */
  private String contentChanged() {
    return "(%s or (select sql from sqlite_master where type = 'table' and name = %s) is not %s)"
        .formatted(syncedChanged(), literal(schema.name().toString()), literal(definition.sql()));
  }

  private String timeOfUpdate() {
    return "case when %s then %s else %s end".formatted(syncedChanged(), NOW, Capture.FILLED);
  }

  private String syncedChanged() {
    return changed(
        schema.columnNames().stream().filter(name -> !capture.ignored().contains(name)).toList());
  }

  private static String changed(List<String> names) {
    return "((%s) is not (%s))"
        .formatted(
            names.stream().map(n -> "old." + quoted(n) + " collate binary").collect(joining(", ")),
            columns("new.", names));
  }

  // One search for each index: SQLite reads the whole table for an OR that names a collation.
  private String any(List<String> conditions) {
    return conditions.stream()
        .map(condition -> "exists (select 1 from " + source() + " where " + condition + ")")
        .collect(joining(" or ", "(", ")"));
  }

  // An index's condition may name its table, so the table has an alias only where it must.
  private String source() {
    return schema.name().toString().matches("(?i)new|old") ? table + " held" : table;
  }

  private String name(String role) {
    return quoted(TrackingNames.of(capture, role));
  }

  private record Head(String sql) {
    String of(String... statements) {
      return sql + "\nbegin\n" + String.join(";\n", statements) + ";\nend";
    }
  }
}
