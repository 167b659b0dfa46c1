package dev.tidemark.testkit.contract;

import static dev.tidemark.api.Filter.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeTable;
import dev.tidemark.testkit.Capability;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What a filter selects, and the filters that are refused. */
abstract class FiltersTopic extends SliceTopic {
  private static final Filter.Parameter P = new Filter.Parameter("p");

  @Test
  void eachOperatorSelectsItsRowsBeforeAndAfterTheyChange() {
    hub.execute(
        "CREATE TABLE item (id {int} PRIMARY KEY, n {int})",
        "INSERT INTO item VALUES (1, 10), (2, 20), (3, 30), (4, NULL)");

    assertSelects(column("n").equalTo(20), 2);
    assertSelects(column("n").notEqualTo(20), 1, 3);
    assertSelects(column("n").notEqualTo(List.of(10, 20)), 3);
    assertSelects(column("n").lessThan(20), 1);
    assertSelects(column("n").atMost(20), 1, 2);
    assertSelects(column("n").greaterThan(20), 3);
    assertSelects(column("n").atLeast(20), 2, 3);
    assertSelects(column("n").in(10, 30, 50), 1, 3);
    assertSelects(column("n").in(List.of()));
    assertSelects(column("n").isNull(), 4);
    assertSelects(column("N").isNotNull(), 1, 2, 3);
    assertSelects(column("n").atLeast(20).and(column("n").lessThan(30)), 2);
    assertSelects(column("n").equalTo(10).or(column("n").isNull()), 1, 4);
  }

  @Test
  void parametersOfEveryTypeCompareByValue() {
    UUID uuid = new UUID(1, 2);
    LocalDate day = LocalDate.of(2024, 2, 29);
    hub.execute(
        "CREATE TABLE item (id {int} PRIMARY KEY, n {bigint}, amount {decimal(9,2)},"
            + " flag {boolean}, due {date}, seen {timestamp}, tag {uuid}, code {binary(4)})");
    String insert = "INSERT INTO item VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    hub.update(
        insert, 1, 5L, new BigDecimal("1.50"), true, day, day.atTime(1, 2), uuid, new byte[] {1});
    hub.update(
        insert,
        2,
        6L,
        new BigDecimal("2.50"),
        false,
        day.plusDays(1),
        day.atTime(3, 4),
        new UUID(3, 4),
        new byte[] {2});
    Map<String, List<Object>> firstRow =
        Map.of(
            "n", List.of((short) 5, "5", new BigDecimal("5.0")),
            "amount", List.of(new BigDecimal("1.5"), 1.5),
            "flag", List.of(true),
            "due", List.of(day),
            "seen", List.of(day.atTime(1, 2)),
            "tag", List.of(uuid, uuid.toString()),
            "code", List.of(new byte[] {1}));

    firstRow.forEach((name, values) -> {
      for (Object value : values) {
        sync(items(column(name).equalTo(P)).withParameter("p", value));
        assertThat(ids(member, "item")).as("%s = %s", name, value).containsExactly(1);
      }
      sync(items(column(name).notEqualTo(P)).withParameter("p", values.getFirst()));
      assertThat(ids(member, "item")).as("%s differs", name).containsExactly(2);
    });
  }

  @Test
  void textComparesExactlyWhateverTheCollationAndIsNeverSql() {
    hub.factory().assume(Capability.CASELESS_TEXT);
    hub.execute(
        "CREATE TABLE item (id {int} PRIMARY KEY, v {caseless_text(40)})",
        "INSERT INTO item VALUES (1, 'ann'), (2, 'ANN'), (3, 'ann '), (4, 'x'' OR ''a''=''a')");
    Scope scope = items(column("v").equalTo(P));

    sync(scope.withParameter("p", "ann"));
    assertThat(ids(member, "item")).containsExactly(1);

    hub.execute("UPDATE item SET v = 'Ann' WHERE id = 1", "UPDATE item SET v = 'ann' WHERE id = 2");
    sync(scope.withParameter("p", "ann"));
    assertThat(ids(member, "item")).containsExactly(2);

    sync(scope.withParameter("p", "x' OR 'a'='a"));
    assertThat(ids(member, "item")).containsExactly(4);
  }

  @Test
  void parametersThatPrintAlikeAreToldApart() {
    hub.execute(ITEM, "INSERT INTO item VALUES (1, 'a'), (2, 'b'), (3, 'a, b')");
    Scope scope = items(column("v").inParameter("p"));
    sync(scope.withParameter("p", List.of("a", "b")));

    sync(scope.withParameter("p", List.of("a, b")));

    assertThat(ids(member, "item")).containsExactly(3);
  }

  @Test
  void filterOnPartOfTheKeyFollowsAKeyChange() {
    hub.execute(
        "CREATE TABLE item (tenant {int} NOT NULL, id {int} NOT NULL, PRIMARY KEY (tenant, id))",
        "INSERT INTO item VALUES (7, 1), (7, 2), (8, 3), (8, 4)");
    Scope scope = items(column("tenant").equalTo(7));
    sync(scope);

    hub.execute("UPDATE item SET tenant = 15 - tenant WHERE id IN (2, 3)");

    assertThat(tapped(scope)).doesNotContain(8L, 4L);
    assertThat(ids(member, "item")).containsExactly(1, 3);
    assertIdle(pair(), scope);
  }

  @Test
  void missingOrIllTypedParameterIsRefusedAndEvictsNothing() {
    startAsSeven();

    assertRefused(FIELD, "rep", "customer", "withParameter");
    assertRefused(FIELD.withParameter("rep", "seven"), "rep", "customer", "type");
    assertRefused(FIELD.withParameter("rep", LocalDate.EPOCH), "rep", "customer", "type");
    assertRefused(FIELD.withParameter("rep", new Object()), "rep", "customer", "type");

    assertHolds(member, SEVEN, 1, 2, 11, 12, 21, 22, 31, 32);
  }

  @Test
  void rulesThatCannotBeFollowedAreRefusedByName() {
    createCustomers();

    assertRefused(with("customer", t -> t.where(column("region").isNull())), "region", "customer");
    assertRefused(with("orders", t -> t.follows("client")), "client", "orders");
    assertRefused(with("remark", t -> t.follows("customer")), "remark", "customer", "foreign key");
    assertRefused(
        Scope.builder("circle")
            .table("customer", t -> t.grantedBy("orders"))
            .table("orders", t -> t.follows("customer"))
            .build(),
        "customer",
        "orders",
        "circle");
    assertThat(member.structure().hasTable("customer")).isFalse();
  }

  private static Scope with(String table, UnaryOperator<ScopeTable> options) {
    return Scope.builder("faulty").allTables().table(table, options).build();
  }

  private static Scope items(Filter filter) {
    return Scope.builder("items").table("item", t -> t.where(filter)).build();
  }

  /** Checks a full read, and then a pass of changes in which rows 1 to 4 trade their values. */
  private void assertSelects(Filter filter, Integer... ids) {
    Scope scope = items(filter);
    sync(scope);
    assertThat(ids(member, "item")).as("%s", filter).containsExactly(ids);

    hub.execute("UPDATE item SET n = CASE WHEN id > 1 THEN 50 - 10 * id END");
    sync(scope);
    assertThat(ids(member, "item"))
        .as("%s, after changes", filter)
        .map(id -> 5 - id)
        .containsExactlyInAnyOrder(ids);

    hub.execute("UPDATE item SET n = CASE WHEN id < 4 THEN 10 * id END");
  }
}
