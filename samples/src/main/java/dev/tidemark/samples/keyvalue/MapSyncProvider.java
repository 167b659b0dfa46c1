package dev.tidemark.samples.keyvalue;

import dev.tidemark.api.ConflictLog;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.protocol.Replica;
import java.util.Map;
import java.util.TreeMap;

/**
 * A map in memory that syncs both ways with the table {@code setting(name, content)} of one hub. It
 * parks nothing: a row that it cannot take fails the sync, which then changes nothing here.
 */
public final class MapSyncProvider implements SyncProvider {
  private final MapReplica replica = new MapReplica();

  /** Creates an empty map. */
  public MapSyncProvider() {}

  /** Sets a value. */
  public void put(String name, String value) {
    replica.change(contents -> contents.write(name, value));
  }

  /** Removes a value, if it is there. */
  public void remove(String name) {
    replica.change(contents -> {
      if (values().containsKey(name)) {
        contents.write(name, null);
      }
    });
  }

  /** Returns a copy of the values, in the order of their names. */
  public Map<String, String> values() {
    Map<String, String> values = new TreeMap<>();
    replica.change(contents ->
        contents.items.forEach((name, item) -> values.compute(name, (key, old) -> item.value())));
    return values;
  }

  @Override
  public Knowledge knowledge(Scope scope) {
    return replica.with(Contents::knowledge);
  }

  @Override
  public ConflictLog conflictLog() {
    return new MapConflictLog(replica);
  }

  @Override
  public Replica replica() {
    return replica;
  }

  @Override
  public void close() {}
}
