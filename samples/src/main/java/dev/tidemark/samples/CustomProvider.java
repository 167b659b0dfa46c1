package dev.tidemark.samples;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.samples.keyvalue.MapSyncProvider;
import java.sql.SQLException;

/** Syncs a store that is not a database, {@link MapSyncProvider}, with a hub's table. */
public final class CustomProvider {
  private static final String HUB = "jdbc:h2:mem:settings";

  private CustomProvider() {}

  /** Runs the sample. */
  public static void main(String[] args) throws SQLException {
    try (Sql atHub = new Sql(HUB);
        SyncProvider hub = H2SyncProvider.open(HUB);
        MapSyncProvider device = new MapSyncProvider()) {
      Scope settings = Scope.builder("settings").tables("setting").build();
      SyncOrchestrator sync = SyncOrchestrator.between(device, hub);

      device.put("theme", "dark");
      device.put("volume", "7");
      // The hub lacks the table, and creates it from the map's description.
      System.out.println(sync.synchronize(settings));

      atHub.execute("INSERT INTO setting VALUES ('language', 'nb')");
      device.remove("volume");
      System.out.println(sync.synchronize(settings));

      System.out.println("device: " + device.values());
      System.out.println(
          "hub: " + atHub.query("SELECT name || '=' || content FROM setting ORDER BY name"));
    }
  }
}
