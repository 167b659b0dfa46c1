package dev.tidemark.interop;

import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The host goes on writing between its own ALTER TABLE and the next sync, and loses nothing. */
class HostAlterationsTest {
  private static final Scope SLICE =
      Scope.builder("slice")
          .table("item", table -> table.where(Filter.column("rep").equalToParameter("rep")))
          .build()
          .withParameter("rep", "a");

  @AutoClose private final TestDatabase member = Product.H2.create();
  @AutoClose private TestDatabase hub;

  @ParameterizedTest
  @EnumSource
  void aFilterColumnIsWidened(Product product) {
    start(product);

    hub.execute(hub.factory().changeType("item", "rep", "{text(30)}"));
    hub.execute("UPDATE item SET rep = 'somebody with a long name' WHERE id = 1");
    hub.execute("DELETE FROM item WHERE id = 1", "INSERT INTO item VALUES (3, 'a', 3)");

    assertMemberHolds(row(2, 2), row(3, 3));
  }

  @ParameterizedTest
  @EnumSource
  void theTableIsRenamedAndBack(Product product) {
    start(product);

    hub.execute(hub.factory().renameTable("item", "away"));
    write("away", "id");
    hub.execute(hub.factory().renameTable("away", "item"));

    assertMemberHolds(row(2, 20), row(3, 3));
  }

  // SQL Server's triggers name the columns, and do not follow a rename.
  @ParameterizedTest
  @EnumSource(names = "SQL_SERVER", mode = EnumSource.Mode.EXCLUDE)
  void theKeyIsRenamedAndBack(Product product) {
    start(product);

    hub.execute(hub.factory().renameColumn("item", "id", "away"));
    write("item", "away");
    hub.execute(hub.factory().renameColumn("item", "away", "id"));

    assertMemberHolds(row(2, 20), row(3, 3));
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRES"})
  void aRebuiltTableStopsSyncsUntilARepair(Product product) {
    start(product);

    hub.execute(
        hub.factory().changePrimaryKey("item", "id {int} NOT NULL, rep {text(2)}, v {int}", "id"));
    write("item", "id");

    assertThatThrownBy(() -> pair().synchronize(SLICE))
        .isInstanceOf(ScopeException.class)
        .hasMessageContainingAll("item", "repair");
    pair().repair(SLICE, Side.REMOTE);
    assertMemberHolds(row(2, 20), row(3, 3));
  }

  private void start(Product product) {
    hub = product.create();
    hub.execute(
        "CREATE TABLE item (id {int} PRIMARY KEY, rep {text(2)}, v {int})",
        "INSERT INTO item VALUES (1, 'a', 1), (2, 'a', 2)");
    pair().synchronize(SLICE);
  }

  private void write(String table, String key) {
    hub.execute(
        "DELETE FROM %s WHERE %s = 1".formatted(table, key),
        "UPDATE %s SET v = 20".formatted(table),
        "INSERT INTO %s VALUES (3, 'a', 3)".formatted(table));
  }

  private void assertMemberHolds(List<?> first, List<?> second) {
    assertThat(pair().synchronize(SLICE).conflictCount()).isZero();
    assertThat(member.rows("SELECT id, v FROM item ORDER BY id")).isEqualTo(List.of(first, second));
  }

  private SyncOrchestrator pair() {
    return SyncOrchestrator.between(member.provider(), hub.provider());
  }
}
