package dev.tidemark.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.testkit.SampleData;
import dev.tidemark.testkit.SqlFailure;
import dev.tidemark.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Public sample databases go into an empty H2, take edits on both sides, and stay equal. */
class SampleDatabasesTest extends SyncFixture {
  private static final Pattern NOT_TABLES_OR_ROWS =
      Pattern.compile(
          "(?i)create\\s+(view|procedure)|drop (view|procedure|table)|CHECK CONSTRAINT");
  private static final Pattern DEFINITION =
      Pattern.compile(
          "(?ms)^((?:CREATE (?:SCHEMA|TYPE|TABLE|(?:UNIQUE )?INDEX)|ALTER TABLE) .*?)(?:;|^GO$)");

  @ParameterizedTest
  @ValueSource(strings = {"Chinook_SqlServer.sql", "Chinook_SqlServer_AutoIncrementPKs.sql"})
  void chinook(String script) {
    SampleData.batches("chinook/" + script).forEach(this::run);
    assertThat(sync().downloadedRows()).isEqualTo(15_607);

    database.execute(
        "update Track set UnitPrice = UnitPrice + 1 where GenreId = 1",
        "delete from PlaylistTrack where PlaylistId = 5",
        "update Employee set ReportsTo = 2 where EmployeeId = 8");
    h2.execute(
        "insert into Artist (ArtistId, Name) values (900, '東京事変')",
        "insert into Album (AlbumId, Title, ArtistId) values (900, '教育', 900)",
        "update InvoiceLine set Quantity = 2 where InvoiceId < 50",
        "delete from InvoiceLine where InvoiceId > 400",
        "delete from Invoice where InvoiceId > 400");

    assertThat(sync().conflictCount()).isZero();
    assertThat(database.value("select Name from Artist where ArtistId = 900")).isEqualTo("東京事変");
    assertThat(tables()).hasSize(11);
    assertConverged(h2, ALL, tables());
  }

  @Test
  void northwind() {
    loadNorthwind();
    assertThat(sync().downloadedRows()).isEqualTo(3_308);

    database.execute(
        "update Employees set Notes = N'Ω', Photo = 0x0100 where EmployeeID = 1",
        "update \"Order Details\" set Discount = 0.1 where OrderID < 10300");
    h2.execute(
        "update Categories set Description = 'Changed', Picture = null",
        "update Products set UnitPrice = UnitPrice + 0.0001",
        "insert into Shippers (CompanyName) values ('Offline')",
        "delete from \"Order Details\" where OrderID > 11000",
        "delete from Orders where OrderID > 11000");

    assertThat(sync().conflictCount()).isZero();
    assertThat(database.count("Shippers")).isEqualTo(4);
    assertThat(tables()).hasSize(13);
    assertConverged(h2, ALL, tables());
  }

  // Babelfish cannot switch foreign keys off as the script does, so they are dropped meanwhile.
  private void loadNorthwind() {
    List<String> putBack = new ArrayList<>();
    for (String batch : SampleData.batches("northwind/instnwnd.sql")) {
      if (batch.contains("NOCHECK CONSTRAINT") && putBack.isEmpty()) {
        database
            .jdbc(DIALECT::readCatalog)
            .tables()
            .values()
            .forEach(table -> dropForeignKeys(table.schema(), putBack));
      } else if (!NOT_TABLES_OR_ROWS.matcher(batch).find()) {
        run(batch);
      }
    }
    putBack.forEach(this::run);
  }

  private void dropForeignKeys(TableSchema table, List<String> putBack) {
    for (ForeignKey key : table.foreignKeys()) {
      run("alter table [%s] drop constraint [%s]".formatted(table.name(), key.name()));
      putBack.add(
          "alter table [%s] add foreign key (%s) references [%s] (%s)"
              .formatted(
                  table.name(),
                  key.columns().getFirst(),
                  key.parent(),
                  key.parentColumns().getFirst()));
    }
  }

  @Test
  void adventureWorksIsProvisionedAndCreatedElsewhere() {
    createAdventureWorks();

    assertThat(tables()).hasSizeGreaterThanOrEqualTo(60);

    sync();
    assertConverged(h2, ALL, tables());
    try (TestDatabase second = Databases.SQL_SERVER.create()) {
      sync(second, ALL);
      assertConverged(second, ALL, tables());
    }
  }

  /** Creates the tables, keys and indexes that the server takes, without their XML schemas. */
  private void createAdventureWorks() {
    String script =
        SampleData.text("adventureworks/instawdb.sql")
            .replaceAll("--.*|NOT FOR REPLICATION|WITH CHECK(?= ADD)", "")
            .replaceAll("(?i)\\[?xml]?\\((CONTENT )?\\[[^)]*\\)", "xml")
            .replace("[Primary]", "[IsPrimary]");
    Matcher definitions = DEFINITION.matcher(script);
    while (definitions.find()) {
      String sql = definitions.group(1);
      // Babelfish adds one constraint at a time.
      String separator =
          sql.startsWith("ALTER") ? "; " + sql.substring(0, sql.indexOf("ADD")) + "ADD " : ", ";
      for (String statement : sql.replaceAll(",\\s*(?=CONSTRAINT)", separator).split(";", -1)) {
        try {
          run(statement);
        } catch (SqlFailure e) {

          assertThat(e.getCause())
              .as(statement)
              .hasMessageFindingMatch(
                  "not currently supported|does not exist|not immutable|[Cc]annot find|invalid table");
        }
      }
    }
  }

  private void run(String batch) {
    database.jdbc(connection -> {
      Batches.run(connection, batch, Batches.IGNORE);
      return true;
    });
  }

  private List<String> tables() {
    return database.jdbc(DIALECT::readCatalog).tables().keySet().stream()
        .filter(table -> !DIALECT.ddl().isTracking(table))
        .map(TableName::toString)
        .toList();
  }
}
