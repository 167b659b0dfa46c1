package dev.tidemark.samples;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.group.SyncGroup;
import dev.tidemark.h2.H2SyncProvider;
import java.sql.SQLException;

/** Two tills and a head office. Prices only flow out to the tills, and sales only flow in. */
public final class HubAndSpokes {
  private static final String OFFICE = "jdbc:h2:mem:office";
  private static final String EAST = "jdbc:h2:mem:east";
  private static final String WEST = "jdbc:h2:mem:west";

  private static final Scope RETAIL =
      Scope.builder("retail")
          .table("price", table -> table.direction(SyncDirection.DOWNLOAD))
          .table("sale", table -> table.direction(SyncDirection.UPLOAD))
          .build();

  private HubAndSpokes() {}

  /** Runs the sample. */
  public static void main(String[] args) throws SQLException {
    try (Sql atOffice = new Sql(OFFICE);
        Sql atEast = new Sql(EAST);
        Sql atWest = new Sql(WEST);
        SyncProvider office = H2SyncProvider.open(OFFICE);
        SyncProvider east = H2SyncProvider.open(EAST);
        SyncProvider west = H2SyncProvider.open(WEST)) {
      atOffice.execute("CREATE TABLE price (sku VARCHAR(10) PRIMARY KEY, cents INT)");
      // Random keys, so that two tills never draw the same one.
      atOffice.execute("CREATE TABLE sale (id UUID PRIMARY KEY, till VARCHAR(10), cents INT)");
      atOffice.execute("INSERT INTO price VALUES ('TEA', 1200)");
      SyncGroup group = SyncGroup.around(office).withMember("east", east).withMember("west", west);
      System.out.println(group.synchronize(RETAIL));

      atEast.execute("INSERT INTO sale SELECT RANDOM_UUID(), 'east', cents FROM price");
      atWest.execute("INSERT INTO sale SELECT RANDOM_UUID(), 'west', cents FROM price");
      atOffice.execute("UPDATE price SET cents = 1350");
      System.out.println(group.synchronize(RETAIL));

      System.out.println(
          "sales at the office: " + atOffice.query("SELECT till FROM sale ORDER BY 1"));
      System.out.println("sales at west: " + atWest.query("SELECT till FROM sale"));
      System.out.println("price at east: " + atEast.query("SELECT cents FROM price"));
    }
  }
}
