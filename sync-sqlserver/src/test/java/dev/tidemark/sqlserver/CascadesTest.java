package dev.tidemark.sqlserver;

import static dev.tidemark.api.schema.ForeignKey.Action.CASCADE;
import static dev.tidemark.api.schema.ForeignKey.Action.NO_ACTION;
import static dev.tidemark.api.schema.ForeignKey.Action.SET_DEFAULT;
import static dev.tidemark.api.schema.ForeignKey.Action.SET_NULL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The referential actions that SQL Server refuses to create, and the stand-in accepts. */
class CascadesTest {
  @Test
  void aTableIsNeverReachedFromItself() {
    assertThat(
            onDelete(
                table("a", key("a", "optional", SET_NULL), key("b", "optional", CASCADE)),
                table("b", key("a", "optional", CASCADE))))
        .containsExactly(NO_ACTION, CASCADE, NO_ACTION);
  }

  @Test
  void aTableIsReachedByOnePathOnly() {
    assertThat(
            onDelete(
                table("c", key("a", "optional", CASCADE), key("b", "required", CASCADE)),
                table("b", key("a", "required", CASCADE)),
                table("d", key("c", "required", CASCADE), key("c", "optional", SET_NULL))))
        .containsExactly(CASCADE, CASCADE, NO_ACTION, CASCADE, NO_ACTION);
  }

  @Test
  void aPathThroughTablesThatExistCounts() {
    TableSchema added = table("c", key("a", "required", CASCADE), key("b", "required", CASCADE));
    TableSchema existing = table("b", key("a", "required", CASCADE));

    assertThat(Cascades.permitted(List.of(added), List.of(existing)).getFirst().foreignKeys())
        .extracting(ForeignKey::onDelete)
        .containsExactly(CASCADE, NO_ACTION);
  }

  @Test
  void aRequiredColumnIsNeverSetToNull() {
    assertThat(
            onDelete(
                table("b", key("a", "required", SET_NULL)),
                table("c", key("a", "required", SET_DEFAULT)),
                table("d", key("a", "optional", SET_NULL)),
                table("e", key("a", "optional", SET_DEFAULT))))
        .containsExactly(NO_ACTION, NO_ACTION, SET_NULL, SET_DEFAULT);
  }

  private static List<ForeignKey.Action> onDelete(TableSchema... tables) {
    return Cascades.permitted(List.of(tables), List.of()).stream()
        .flatMap(table -> table.foreignKeys().stream())
        .map(ForeignKey::onDelete)
        .toList();
  }

  private static TableSchema table(String name, ForeignKey... keys) {
    ColumnType number = ColumnType.of(ValueKind.INTEGER);
    return new TableSchema(
        TableName.of(name),
        List.of(
            Column.of("id", number, false),
            Column.of("required", number, false),
            Column.of("optional", number, true)),
        List.of("id"),
        List.of(),
        List.of(keys));
  }

  private static ForeignKey key(String parent, String column, ForeignKey.Action onDelete) {
    return new ForeignKey(
        "", List.of(column), TableName.of(parent), List.of("id"), onDelete, NO_ACTION);
  }
}
