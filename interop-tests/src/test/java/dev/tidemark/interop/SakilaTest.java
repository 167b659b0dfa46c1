package dev.tidemark.interop;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.Sakila;
import dev.tidemark.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sakila has a NOT NULL cycle, update cascades, enums, arrays, and a trigger on each update. */
class SakilaTest {

  @Test
  void emptyMembersAreFilledTakeEditsAndGoQuiet() {
    try (TestDatabase hub = Product.POSTGRES.create();
        TestDatabase postgres = Product.POSTGRES.create();
        TestDatabase sqlite = Product.SQLITE.create()) {
      Sakila.load(hub);
      List<TestDatabase> members = List.of(postgres, sqlite);
      for (TestDatabase member : members) {
        assertThat(sync(member, hub).downloadedRows()).isEqualTo(Sakila.ROWS);
      }
      assertThatReplicas(hub, postgres, sqlite).haveEqualRows(Sakila.TABLES);

      stampUpdates(postgres, sqlite);
      edit(hub, 1);
      edit(postgres, 2);
      edit(sqlite, 3);
      for (int round = 0; round < 3; round++) {
        members.forEach(member -> sync(member, hub));
      }

      members.forEach(member -> assertThat(sync(member, hub).sentRows()).isZero());

      assertThatReplicas(hub, postgres, sqlite).haveEqualRows(Sakila.TABLES);

      assertThat(sqlite.count("actor WHERE last_name = 'EDITED' AND last_update > '2020-01-01'"))
          .isEqualTo(3);
      assertThat(sqlite.count("film WHERE rating = 'NC-17' AND fulltext LIKE '%zebra%'"))
          .isEqualTo(3);
      assertThat(hub.count("film_category WHERE category_id > 100")).isEqualTo(64 + 66 + 60);
      assertThat(hub.count("store JOIN staff ON staff_id = manager_staff_id")).isEqualTo(5);
      assertThat(hub.count("payment")).isEqualTo(16_049 - 3);
    }
  }

  private static void stampUpdates(TestDatabase postgres, TestDatabase sqlite) {
    postgres.execute(
        "CREATE FUNCTION last_updated() RETURNS trigger LANGUAGE plpgsql"
            + " AS $$ BEGIN NEW.last_update = CURRENT_TIMESTAMP; RETURN NEW; END $$");
    for (String table : Sakila.TABLES) {
      if (!table.equals("payment")) {
        postgres.execute(
            "CREATE TRIGGER last_updated BEFORE UPDATE ON %s FOR EACH ROW EXECUTE FUNCTION last_updated()"
                .formatted(table));
        sqlite.execute(
            """
            CREATE TRIGGER %1$s_updated AFTER UPDATE ON %1$s
            BEGIN UPDATE %1$s SET last_update = datetime('now') WHERE rowid = new.rowid; END\
            """
                .formatted(table));
      }
    }
  }

  private static void edit(TestDatabase database, int n) {
    String store =
        "INSERT INTO store (store_id, manager_staff_id, address_id) VALUES (%1$d, %1$d, 1)";
    String staff =
        "INSERT INTO staff (staff_id, first_name, last_name, address_id, store_id, username)"
            + " VALUES (%1$d, 'New', 'Manager', 1, %1$d, 'new')";
    List<String> cycle =
        database.factory().product().equals("SQLite")
            ? List.of("PRAGMA defer_foreign_keys = on", store, staff)
            : List.of("WITH opened AS (" + store + ") " + staff);
    database.inTransaction(host -> {
      host.execute(cycle.stream().map(sql -> sql.formatted(10 + n)).toList());
      host.update("UPDATE actor SET last_name = 'EDITED' WHERE actor_id = ?", n);
      host.update(
          "UPDATE film SET title = 'ZEBRA', rating = 'NC-17', rental_rate = 0.49,"
              + " special_features = '{Trailers,\"Deleted Scenes\"}' WHERE film_id = ?",
          n);
      host.update("UPDATE category SET category_id = ? WHERE category_id = ?", 100 + n, n);
      host.execute(
          "DELETE FROM payment WHERE payment_id ="
              + " (SELECT MIN(payment_id) FROM payment WHERE customer_id = "
              + n
              + ")");
    });
  }

  private static SyncResult sync(TestDatabase member, TestDatabase hub) {
    SyncResult result =
        SyncOrchestrator.between(member.provider(), hub.provider()).synchronize(Sakila.SCOPE);
    assertThat(result.conflictCount()).as("%s", result).isZero();
    assertThat(member.provider().parkedRows().list()).isEmpty();
    assertThat(hub.provider().parkedRows().list()).isEmpty();
    return result;
  }
}
