package dev.tidemark.testkit;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.testkit.h2.H2Databases;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReplicasAssertTest {
  private final DatabaseFactory h2 =
      new H2Databases(dataSource -> {
        throw new AssertionError("The assertion must read by plain JDBC.");
      });
  private final TestDatabase left = h2.create();
  private final TestDatabase right = h2.create();

  @AfterEach
  void drop() {
    left.close();
    right.close();
  }

  @Test
  void acceptsEqualContentWhateverTheTypesOrderAndLetterCase() {
    left.execute(
        "CREATE TABLE t (id {int}, price {decimal(9,2)}, data {blob})",
        "INSERT INTO t VALUES (10, 1.50, X'00ff'), (2, NULL, NULL)");
    right.execute(
        "CREATE TABLE \"t\" (data {binary(4)}, \"price\" {decimal(12,4)}, id {decimal(5,0)})",
        "INSERT INTO \"t\" VALUES (NULL, NULL, 2), (X'00ff', 1.5, 10)");

    assertThatReplicas(left, right).haveEqualRows("T");
  }

  @Test
  void printsOnlyTheRowsThatDiffer() {
    left.execute(
        "CREATE TABLE t (id {int}, v {text(9)})", "INSERT INTO t VALUES (1, 'same'), (2, '5%')");
    right.execute(
        "CREATE TABLE t (id {int}, v {text(9)})", "INSERT INTO t VALUES (1, 'same'), (2, '5% ')");

    assertThatThrownBy(() -> assertThatReplicas(left, right).haveEqualRows("t"))
        .hasMessageContainingAll("(ID=2, V=5%)", "(ID=2, V=5% )", left.toString())
        .hasMessageNotContaining("same");
    assertThatReplicas(left, right).ignoringColumns("v").haveEqualRows("t");
  }

  @Test
  void countsRepeatedRows() {
    left.execute("CREATE TABLE t (v {int})", "INSERT INTO t VALUES (1)");
    right.execute("CREATE TABLE t (v {int})", "INSERT INTO t VALUES (1), (1)");

    assertThatThrownBy(() -> assertThatReplicas(left, right).haveEqualRows("t"))
        .hasMessageContaining("1 rows in " + right);
  }

  @Test
  void failsForAMissingTable() {
    left.execute("CREATE TABLE t (v {int})");

    assertThatThrownBy(() -> assertThatReplicas(left, right).haveEqualRows("t"))
        .hasMessageContaining("tables called t in " + right);
  }
}
