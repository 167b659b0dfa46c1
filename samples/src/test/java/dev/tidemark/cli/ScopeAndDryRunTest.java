package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScopeAndDryRunTest extends TwoDatabases {
  @Test
  void aDryRunCreatesNeitherAFileNorATable() throws SQLException {
    sync("--dry-run").failsWith(ExitCode.FAILED);
    assertThat(folder).isDirectoryNotContaining("glob:**laptop*");

    execute(laptop, "SELECT 1");
    assertThat(sync("--dry-run").succeeds().out()).contains("Table ITEM is to be created");
    assertThat(tables(laptop)).isEmpty();
    assertThat(tables(hub)).containsExactly("ITEM");
  }

  @Test
  void aDryRunCountsTheChangesThatWait() throws SQLException {
    sync().succeeds();
    assertThat(sync("-n").succeeds().out()).contains("Nothing to sync");
    execute(hub, "UPDATE item SET name = UPPER(name)");
    execute(laptop, "INSERT INTO item VALUES (3, 'pot')");

    assertThat(sync("-n").succeeds().out()).containsPattern("ITEM +1 +2");
    assertThat(names(hub)).containsExactly("TEA", "MUG");
  }

  @Test
  void optionsChooseRowsAndColumns() throws SQLException {
    execute(
        hub,
        "CREATE TABLE sale (id INT PRIMARY KEY, item INT REFERENCES item, margin INT)",
        "INSERT INTO sale VALUES (10, 1, 5), (20, 2, 6)");

    sync("--where", "item.id=2", "--follow", "sale=item", "--exclude", "sale.margin").succeeds();

    assertThat(names(laptop)).containsExactly("mug");
    assertThat(query(laptop, "SELECT id FROM sale")).containsExactly("20");
    assertThatThrownBy(() -> query(laptop, "SELECT margin FROM sale"))
        .hasMessageContaining("not found");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          BOOLEAN                  | FALSE                     | TRUE                        | True
          BOOLEAN                  | TRUE                      | FALSE                       | 0
          REAL                     | 0.2                       | 0.1                         | 0.1
          DOUBLE PRECISION         | 0.2                       | 0.1                         | 1e-1
          DATE                     | '2027-01-30'              | '2027-01-31'                | 2027-01-31
          TIME                     | '08:00:01'                | '08:00:00'                  | 08:00
          TIME WITH TIME ZONE      | '08:00:00+01'             | '08:00:00+02'               | 08:00+02:00
          TIMESTAMP                | '2027-01-31 08:00:00'     | '2027-01-31 08:00:00.5'     | 2027-01-31 08:00:00.5
          TIMESTAMP                | '2027-01-31 08:00:00'     | '2027-01-31 00:00:00'       | 2027-01-31
          TIMESTAMP WITH TIME ZONE | '2027-01-31 08:00:00+01'  | '2027-01-31 08:00:00+00'    | 2027-01-31T08:00Z
          """)
  void aConditionIsReadAsItsColumnsType(String type, String other, String wanted, String typed)
      throws SQLException {
    execute(
        hub,
        "ALTER TABLE item ADD mark " + type,
        "UPDATE item SET mark = " + other,
        "UPDATE item SET mark = " + wanted + " WHERE id = 2");

    sync("--where", "item.mark=" + typed).succeeds();

    assertThat(names(laptop)).containsExactly("mug");
  }

  @ParameterizedTest
  @CsvSource({"BOOLEAN, maybe", "BOOLEAN, 2", "DATE, 31/01/2027", "DOUBLE PRECISION, 1f"})
  void aConditionThatSpellsNoValueIsRefused(String type, String typed) throws SQLException {
    execute(hub, "ALTER TABLE item ADD mark " + type);

    assertThat(sync("--where", "item.mark=" + typed).failsWith(ExitCode.FAILED))
        .contains("cannot be compared with column MARK");
  }

  @Test
  void aNewColumnIsAddedUnlessThatIsTurnedOff() throws SQLException {
    sync().succeeds();
    execute(hub, "ALTER TABLE item ADD price INT DEFAULT 7");
    assertThat(sync("--no-add-columns", "--json").succeeds().json().get("leftOut").toString())
        .contains("PRICE");
    sync().succeeds();
    assertThat(query(laptop, "SELECT price FROM item")).containsExactly("7", "7");
  }
}
