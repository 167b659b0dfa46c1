package dev.tidemark.testkit.contract;

import static dev.tidemark.api.Filter.column;
import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.testkit.Capability;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables and columns that the two sides name, or write, differently. */
abstract class MappingsTopic extends Topic {
  private static final Scope RENAMED =
      Scope.builder("renamed")
          .table(
              "parent",
              t -> t.localName("folder").localColumn("id", "folder_no").localColumn("V", "title"))
          .table("child", t -> t.localName("page").localColumn("parent_id", "in_folder"))
          .build();

  @Test
  void createdTablesTakeTheLocalNamesAndKeepTheirForeignKeys() {
    hub.execute(
        PARENT,
        child("ON DELETE CASCADE"),
        "INSERT INTO parent VALUES (1, 'a'), (2, 'b')",
        "INSERT INTO child VALUES (11, 1), (12, 2)");
    pair().synchronize(RENAMED);

    member.execute("DELETE FROM folder WHERE folder_no = 1", "UPDATE folder SET title = 'edited'");
    pair().synchronize(RENAMED);

    assertThat(member.structure().hasTable("parent")).isFalse();
    assertThat(member.rows("SELECT id, in_folder FROM page")).containsExactly(row(12, 2));
    assertThat(hub.rows("SELECT id, v FROM parent")).containsExactly(row(2, "edited"));
    assertThat(hub.count("child")).isOne();
    assertIdle(pair(), RENAMED);
  }

  @Test
  void tablesCreatedAtTheHubTakeTheRemoteNames() {
    member.execute(
        "CREATE TABLE folder (title {text(40)}, folder_no {int} PRIMARY KEY)",
        "CREATE TABLE page (id {int} PRIMARY KEY, in_folder {int}, FOREIGN KEY (in_folder) REFERENCES folder (folder_no))",
        "INSERT INTO folder VALUES ('a', 1)",
        "INSERT INTO page VALUES (11, 1)");

    pair().synchronize(RENAMED);

    assertThat(hub.rows("SELECT c.id, p.v FROM child c JOIN parent p ON p.id = c.parent_id"))
        .containsExactly(row(11, "a"));
    assertIdle(pair(), RENAMED);
  }

  @Test
  void tableMovesToAnotherSchema() {
    member.factory().assume(Capability.SCHEMAS);
    hub.execute(ITEM, "INSERT INTO item VALUES (1, 'a')");
    Scope scope = items(t -> t.localName("offline.thing"));
    pair().synchronize(scope);

    member.execute("INSERT INTO offline.thing VALUES (2, 'b')");
    pair().synchronize(scope);

    assertThat(member.count("offline.thing")).isEqualTo(2);
    assertThat(hub.rows(ITEMS)).containsExactly(row(1, "a"), row(2, "b"));
  }

  @Test
  void mappedNamesWorkWithFiltersAndColumnMerge() {
    hub.execute(
        "CREATE TABLE item (id {int} PRIMARY KEY, rep {int}, a {int}, b {int})",
        "INSERT INTO item VALUES (1, 7, 0, 0), (2, 8, 0, 0)");
    // The two names trade places.
    Scope scope =
        items(t ->
            t.where(column("rep").equalTo(7))
                .mergeColumns()
                .localName("thing")
                .localColumn("rep", "agent")
                .localColumn("a", "b")
                .localColumn("b", "a"));
    pair().synchronize(scope);
    hub.execute("UPDATE item SET a = 1");
    member.execute("UPDATE thing SET a = 2");

    assertThat(pair().synchronize(scope).conflictCount()).isZero();

    assertThat(hub.rows("SELECT a, b FROM item WHERE id = 1")).containsExactly(row(1, 2));
    assertThat(member.rows("SELECT agent, a, b FROM thing")).containsExactly(row(7, 2, 1));
    assertIdle(pair(), scope);
  }

  @Test
  void pairOfTransformsConvertsBothWaysWithoutFalseConflicts() {
    hub.execute(
        "CREATE TABLE item (id {int} PRIMARY KEY, v {int})",
        "INSERT INTO item VALUES (1, 5), (2, NULL), (3, 7)");
    member.execute(ITEM, "INSERT INTO item VALUES (1, '#5'), (4, '#8')");
    Scope scope =
        items(t ->
            t.transform("v", n -> "#" + n, text -> Integer.valueOf(text.toString().substring(1))));
    assertThat(pair().synchronize(scope).conflictCount()).isZero();

    member.execute("UPDATE item SET v = '#6' WHERE id = 1");
    assertThat(pair().synchronize(scope).conflictCount()).isZero();

    assertThat(hub.rows(ITEMS)).containsExactly(row(1, 6), row(2, null), row(3, 7), row(4, 8));
    assertThat(member.rows(ITEMS))
        .containsExactly(row(1, "#6"), row(2, null), row(3, "#7"), row(4, "#8"));
    assertIdle(pair(), scope);
  }

  @ParameterizedTest
  @EnumSource(Side.class)
  void oneTransformServesATableThatSyncsOneWay(Side source) {
    onBoth(ITEM);
    at(source).execute("INSERT INTO item VALUES (1, 'a')");
    SyncDirection way = source == Side.LOCAL ? SyncDirection.UPLOAD : SyncDirection.DOWNLOAD;
    Scope scope = items(t -> t.direction(way).transform("v", MappingsTopic::shout));
    pair().synchronize(scope);

    at(source).execute("INSERT INTO item VALUES (2, 'b')");
    pair().synchronize(scope);

    assertThat(at(source).rows(ITEMS)).containsExactly(row(1, "a"), row(2, "b"));
    assertThat(at(source.other()).rows(ITEMS)).containsExactly(row(1, "A"), row(2, "B"));
    assertIdle(pair(), scope);
  }

  @Test
  void rowWhoseTransformThrowsIsParkedWithoutItsValueUntilItIsWrittenAgain() {
    hub.execute(ITEM, "INSERT INTO item VALUES (1, '01'), (2, 'secret')");
    Scope scope =
        items(t ->
            t.direction(SyncDirection.DOWNLOAD)
                .transform("v", text -> "#" + Integer.parseInt(text.toString())));

    pair().synchronize(scope);
    assertThat(pair().synchronize(scope).parkedRows()).isOne();

    assertThat(member.rows(ITEMS)).containsExactly(row(1, "#1"));
    assertThat(member.provider().parkedRows().list().toString())
        .contains("transform", "NumberFormatException")
        .doesNotContain("secret");

    hub.execute("UPDATE item SET v = '02' WHERE id = 2");
    assertThat(pair().synchronize(scope).parkedRows()).isZero();
    assertThat(member.rows(ITEMS)).containsExactly(row(1, "#1"), row(2, "#2"));
  }

  @Test
  void mappingsThatCannotWorkAreRefusedByName() {
    hub.execute(ITEM);

    assertRefused(items(t -> t.transform("v", MappingsTopic::shout)), "item", "both ways");
    assertRefused(
        items(t -> t.transform("id", MappingsTopic::shout, MappingsTopic::shout)),
        "item",
        "id",
        "key");
    assertRefused(items(t -> t.localColumn("colour", "hue")), "item", "colour");
    assertRefused(items(t -> t.localColumn("v", "id")), "item", "id");
    assertThat(member.structure().hasTable("item")).isFalse();
  }

  private static Object shout(Object text) {
    return text.toString().toUpperCase(Locale.ROOT);
  }

  private static Scope items(UnaryOperator<ScopeTable> options) {
    return Scope.builder("items").table("item", options).build();
  }
}
