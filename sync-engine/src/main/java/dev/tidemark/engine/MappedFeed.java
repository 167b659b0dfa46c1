package dev.tidemark.engine;

import dev.tidemark.api.Side;
import dev.tidemark.api.TableMapping;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.LargeBytes;
import dev.tidemark.api.protocol.Unchanged;
import dev.tidemark.api.protocol.ValueNeededException;
import dev.tidemark.api.schema.Names;
import dev.tidemark.engine.internal.plan.TablePair;
import dev.tidemark.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts a feed's values, and the names of its edited columns, as the receiver has them. */
final class MappedFeed implements ChangeFeed {
  private final ChangeFeed source;
  private final List<TablePair> pairs;
  private final Side to;

  private MappedFeed(ChangeFeed source, List<TablePair> pairs, Side to) {
    this.source = source;
    this.pairs = pairs;
    this.to = to;
  }

  static ChangeFeed of(ChangeFeed source, List<TablePair> pairs, Side to) {
    boolean mapsAny =
        pairs.stream()
            .anyMatch(pair -> !pair.transforms().isEmpty() || !renames(pair, to).isEmpty());
    return mapsAny ? new MappedFeed(source, pairs, to) : source;
  }

  private static Map<String, String> renames(TablePair pair, Side to) {
    Map<String, String> renames = new HashMap<>();
    for (int i = 0; i < pair.local().columns().size(); i++) {
      String sent = pair.table(to.other()).columns().get(i).name();
      String received = pair.table(to).columns().get(i).name();
      if (!Names.inAnyCase(sent).equals(Names.inAnyCase(received))) {
        renames.put(Names.inAnyCase(sent), Names.inAnyCase(received));
      }
    }
    return renames;
  }

  @Override
  public FeedHeader header() {
    return source.header();
  }

  @Override
  public Batch next() {
    Batch batch = source.next();
    List<Batch.Section> sections = new ArrayList<>();
    for (Batch.Section section : batch.sections()) {
      TablePair pair = pairs.get(section.table());
      Map<String, String> renames = renames(pair, to);
      sections.add(
          new Batch.Section(
              section.table(),
              section.changes().stream().map(change -> map(change, pair, renames)).toList()));
    }
    return new Batch(sections, batch.bytes(), batch.resumePoint(), batch.last());
  }

  private Change map(Change change, TablePair pair, Map<String, String> renames) {
    if (change.deleted()) {
      return change;
    }
    Map<String, Dot> edits = new HashMap<>();
    change
        .version()
        .edits()
        .forEach((column, dot) -> edits.put(renames.getOrDefault(column, column), dot));
    List<@Nullable Object> values = new ArrayList<>(change.values());
    String fault = null;
    for (Map.Entry<Integer, TableMapping.Transform> each : pair.transforms().entrySet()) {
      Object value = LargeBytes.inMemory(values.get(each.getKey()));
      TableMapping.Transform transform = each.getValue();
      UnaryOperator<Object> function =
          to == Side.REMOTE && transform.inverse() != null
              ? transform.inverse()
              : transform.function();
      if (value instanceof Unchanged) {
        throw new ValueNeededException("A transform needs a value that was not sent.");
      }
      try {
        values.set(each.getKey(), value == null ? null : Values.canonical(function.apply(value)));
      } catch (RuntimeException e) {
        // The value stays behind, since the transform may be there to hide it.
        values.set(each.getKey(), null);
        fault =
            "The transform of column %s threw %s. Mend it, and write the row again at its source."
                .formatted(
                    pair.table(to).columns().get(each.getKey()).name(), e.getClass().getName());
      }
    }
    return new Change(change.version().withEdits(edits), false, values, fault);
  }

  @Override
  public void close() {
    source.close();
  }
}
