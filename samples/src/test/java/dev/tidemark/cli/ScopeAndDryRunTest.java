package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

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
