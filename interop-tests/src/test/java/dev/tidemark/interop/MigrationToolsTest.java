package dev.tidemark.interop;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.SqlFailure;
import dev.tidemark.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import liquibase.Contexts;
import liquibase.Liquibase;
import liquibase.UpdateSummaryEnum;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.DirectoryResourceAccessor;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Flyway and Liquibase migrate tracked tables, with unsent changes on both sides. */
class MigrationToolsTest {
  private static final Scope ALL = Scope.allTables("all");

  private static final List<Step> STEPS =
      List.of(
          new Step(
              """
              CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(20), old INT);
              CREATE TABLE scrap (id INT PRIMARY KEY);
              INSERT INTO item VALUES (1, 'one', 1), (2, 'two', 2), (3, 'three', 3);\
              """,
              """
              <createTable tableName="item">
                <column name="id" type="int"><constraints primaryKey="true"/></column>
                <column name="name" type="varchar(20)"/>
                <column name="old" type="int"/>
              </createTable>
              <createTable tableName="scrap">
                <column name="id" type="int"><constraints primaryKey="true"/></column>
              </createTable>
              <sql>INSERT INTO item VALUES (1, 'one', 1), (2, 'two', 2), (3, 'three', 3)</sql>\
              """),
          new Step(
              """
              ALTER TABLE item ADD note VARCHAR(20);
              UPDATE item SET note = 'filled';
              CREATE UNIQUE INDEX one_name ON item (name);
              CREATE TABLE tag (id INT PRIMARY KEY);
              INSERT INTO tag VALUES (7);\
              """,
              """
              <addColumn tableName="item">
                <column name="note" type="varchar(20)" value="filled"/>
              </addColumn>
              <createIndex tableName="item" indexName="one_name" unique="true"><column name="name"/></createIndex>
              <createTable tableName="tag">
                <column name="id" type="int"><constraints primaryKey="true"/></column>
              </createTable>
              <insert tableName="tag"><column name="id" valueNumeric="7"/></insert>\
              """),
          new Step(
              """
              ALTER TABLE item DROP COLUMN old;
              DROP TABLE scrap;
              DELETE FROM item WHERE id = 3;
              UPDATE item SET note = 'migrated' WHERE id = 2;\
              """,
              """
              <sql>ALTER TABLE item DROP COLUMN old</sql>
              <dropTable tableName="scrap"/>
              <delete tableName="item"><where>id = 3</where></delete>
              <update tableName="item"><column name="note" value="migrated"/><where>id = 2</where></update>\
              """));

  private static final Logger LIQUIBASE_LOG = Logger.getLogger("liquibase");

  @TempDir Path folder;

  // Unless told not to, Liquibase reports each command to its makers.
  @BeforeAll
  static void stayOffTheNetwork() {
    System.setProperty("liquibase.analytics.enabled", "false");
    LIQUIBASE_LOG.setLevel(Level.WARNING);
  }

  static Stream<Arguments> toolsAndProducts() {
    return Stream.of(Tool.values())
        .flatMap(tool ->
            Stream.of(Product.H2, Product.SQLITE, Product.POSTGRES)
                .map(product -> Arguments.of(tool, product)));
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("toolsAndProducts")
  void additionsNeedNothingAndDropsRunInsideMigrate(Tool tool, Product product) throws Exception {
    try (TestDatabase hub = product.create();
        TestDatabase member = Product.H2.create()) {
      SyncOrchestrator pair = SyncOrchestrator.between(member.provider(), hub.provider());
      run(tool, hub, 0);
      assertThat(pair.synchronize(ALL).tables()).as("without the tool's own").hasSize(2);

      member.execute("UPDATE item SET name = 'edited' WHERE id = 1");
      if (tool == Tool.LIQUIBASE && product == Product.SQLITE) {
        hub.provider().migrate(() -> run(tool, hub, 1)); // It rebuilds the table to add a column.
      } else {
        run(tool, hub, 1);
      }
      hub.execute("INSERT INTO item (id, name, old, note) VALUES (4, 'four', 4, 'own')");
      assertThat(pair.synchronize(ALL).conflictCount()).isZero();
      assertThatReplicas(hub, member).haveEqualRows("item", "tag");

      hub.execute("UPDATE item SET name = 'unsent' WHERE id = 4");
      hub.provider().migrate(() -> run(tool, hub, 2));
      hub.execute("INSERT INTO item (id, name, note) VALUES (5, 'five', 'own')");
      assertThat(pair.synchronize(ALL).conflictCount()).isZero();

      assertThat(List.of(hub, member))
          .allSatisfy(database ->
              assertThat(database.rows("SELECT id, name, note FROM item ORDER BY id"))
                  .containsExactly(
                      row(1, "edited", "filled"), row(2, "two", "migrated"),
                      row(4, "unsent", "own"), row(5, "five", "own")));
      assertThatThrownBy(() -> hub.column("SELECT item.old FROM item"))
          .isInstanceOf(SqlFailure.class);
      assertThat(pair.synchronize(ALL).sentRows()).isZero();
    }
  }

  private void run(Tool tool, TestDatabase database, int step) throws Exception {
    if (tool == Tool.FLYWAY) {
      Files.writeString(folder.resolve("V" + (step + 1) + "__step.sql"), STEPS.get(step).sql());
      Flyway.configure()
          .dataSource(database.dataSource())
          .locations("filesystem:" + folder)
          .load()
          .migrate();
      return;
    }
    String file = "step" + step + ".xml";
    Files.writeString(
        folder.resolve(file),
        """
        <databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog"
            xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
            xsi:schemaLocation="http://www.liquibase.org/xml/ns/dbchangelog
              http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-latest.xsd">
          <changeSet id="step" author="test">%s</changeSet>
        </databaseChangeLog>\
        """
            .formatted(STEPS.get(step).changeSet()));
    try (Liquibase migration =
        new Liquibase(
            file,
            new DirectoryResourceAccessor(folder),
            new JdbcConnection(database.dataSource().getConnection()))) {
      migration.setShowSummary(UpdateSummaryEnum.OFF);
      migration.update(new Contexts());
    }
  }

  enum Tool {
    FLYWAY,
    LIQUIBASE
  }

  /** One migration, as each tool is given it. */
  private record Step(String sql, String changeSet) {}
}
