package dev.tidemark.engine.internal.plan;

import dev.tidemark.api.Row;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.TableMapping;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.value.Conversions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One table on both sides. Each side's schema is cut down to the columns that travel, which both
 * list in the same order, those of the key first. Transforms are by the position of their column.
 */
public record TablePair(
    TableSchema local,
    TableSchema remote,
    SyncDirection direction,
    Share share,
    Map<Integer, TableMapping.Transform> transforms) {

  /** Returns the name under which results report the table. */
  public String name() {
    return local.name().toString();
  }

  TablePair sharing(Share less) {
    return new TablePair(local, remote, direction, less, transforms);
  }

  /** Returns the table with its key alone. */
  public TablePair keysOnly() {
    int size = local.primaryKey().size();
    return new TablePair(
        local.project(local.columnNames().subList(0, size)),
        remote.project(remote.columnNames().subList(0, size)),
        direction,
        share,
        Map.of());
  }

  /** Returns the side whose values the transforms yield, when the two are compared. */
  public Side comparedAt() {
    return direction == SyncDirection.UPLOAD ? Side.REMOTE : Side.LOCAL;
  }

  /** Returns for each column the type in which the two sides' values are compared. */
  public List<ColumnType> comparedAs() {
    Side near = comparedAt();
    return IntStream.range(0, local.columns().size())
        .mapToObj(i ->
            Conversions.common(
                table(near).columns().get(i).type(),
                table(transforms.containsKey(i) ? near : near.other()).columns().get(i).type()))
        .toList();
  }

  /** Returns a key, in the order of the selection, under the local side's names. */
  public Row keyRow(List<Object> key) {
    return new Row(local.columnNames().subList(0, key.size()), new ArrayList<>(key));
  }

  /** Returns whether its changes may travel to a side. */
  public boolean travelsTo(Side receiver) {
    return direction.allows(
        receiver == Side.REMOTE ? SyncDirection.UPLOAD : SyncDirection.DOWNLOAD);
  }

  public TableSchema table(Side side) {
    return side == Side.LOCAL ? local : remote;
  }

  public TableSelection selection(Side side) {
    return new TableSelection(table(side).name(), table(side).columnNames());
  }
}
