package dev.tidemark.cli;

import dev.tidemark.api.LoggedConflict;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The story of a small shop, played on real databases. Every figure in it is read from them. */
final class Demo {
  private static final Scope SHOP = Scope.allTables("shop");

  private final DemoDatabase hub;
  private final DemoDatabase north;
  private final DemoDatabase south;
  private final Consumer<String> narrator;
  private final List<SyncSummary> syncs = new ArrayList<>();

  record Outcome(List<SyncSummary> syncs, List<LoggedConflict> conflicts, boolean equal) {}

  private Demo(
      DemoDatabase hub, DemoDatabase north, DemoDatabase south, Consumer<String> narrator) {
    this.hub = hub;
    this.north = north;
    this.south = south;
    this.narrator = narrator;
  }

  static Outcome play(String urlPrefix, Consumer<String> narrator) throws SQLException {
    try (DemoDatabase hub = new DemoDatabase(urlPrefix, "hub");
        DemoDatabase north = new DemoDatabase(urlPrefix, "north");
        DemoDatabase south = new DemoDatabase(urlPrefix, "south")) {
      return new Demo(hub, north, south, narrator).play();
    }
  }

  private Outcome play() throws SQLException {
    narrator.accept(
        "1. A shop has a hub database. Two empty laptops, north and south, sync with it.");
    hub.execute("RUNSCRIPT FROM 'classpath:/dev/tidemark/cli/shop.sql'");
    sync(north, south);

    chapter("2. The laptops go offline. Everyone keeps working, in plain SQL.");
    edit(hub, "UPDATE product SET price = 13.50 WHERE sku = 'TEA'");
    edit(hub, "UPDATE product SET name = 'Blue mug' WHERE sku = 'MUG'");
    edit(north, "UPDATE product SET price = 11.00 WHERE sku = 'TEA'");
    edit(north, "INSERT INTO orders VALUES ('N-1', 'CAFE', 'TEA', 12)");
    edit(south, "DELETE FROM product WHERE sku = 'MUG'");
    edit(south, "INSERT INTO customer VALUES ('INN', 'Harbour Inn')");
    edit(south, "INSERT INTO orders VALUES ('S-1', 'INN', 'POT', 2)");

    chapter("3. They come back and sync. North goes twice, to get what south brought.");
    sync(north, south, north);

    chapter("4. Where writes clashed, the hub won. The losers are logged, and can be reinstated.");
    List<LoggedConflict> conflicts = new ArrayList<>();
    for (DemoDatabase database : List.of(hub, north, south)) {
      conflicts.addAll(database.provider().conflictLog().list());
    }
    conflicts.forEach(conflict -> say(RowText.of(conflict)));

    chapter("5. The result, read from all three with plain JDBC:");
    return new Outcome(syncs, conflicts, compare());
  }

  private boolean compare() throws SQLException {
    List<String> atHub = hub.contents();
    atHub.forEach(this::say);
    boolean equal = atHub.equals(north.contents()) && atHub.equals(south.contents());
    chapter(equal ? "All three databases are equal, row for row." : "THE DATABASES DIFFER.");
    return equal;
  }

  private void sync(DemoDatabase... laptops) {
    for (DemoDatabase laptop : laptops) {
      SyncResult result =
          SyncOrchestrator.between(laptop.provider(), hub.provider()).synchronize(SHOP);
      syncs.add(SyncSummary.of(result));
      say(laptop.name() + " <-> hub: " + SyncSummary.line(result));
    }
  }

  private void edit(DemoDatabase database, String sql) throws SQLException {
    say("%-6s %s".formatted(database.name() + ":", sql));
    database.execute(sql);
  }

  private void chapter(String title) {
    narrator.accept(System.lineSeparator() + title);
  }

  private void say(String text) {
    text.lines().forEach(line -> narrator.accept("   " + line));
  }
}
