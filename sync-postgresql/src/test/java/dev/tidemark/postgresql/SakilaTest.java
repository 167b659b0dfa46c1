package dev.tidemark.postgresql;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.SyncResult;
import dev.tidemark.testkit.Sakila;
import org.junit.jupiter.api.Test;

class SakilaTest extends SyncFixture {
  @Test
  void loadsIntoItsOwnSchemaTakesEditsAndGoesQuiet() {
    Sakila.load(hub);
    Sakila.createSchema(member);
    scope = Sakila.SCOPE;

    SyncResult load = sync();
    assertThat(load.downloadedRows()).isEqualTo(Sakila.ROWS);
    assertThat(load.parkedRows()).isZero();
    assertThatReplicas(hub, member).haveEqualRows(Sakila.TABLES);

    hub.execute(
        "UPDATE film SET title = 'TIDE MARK', rating = 'NC-17' WHERE film_id = 1",
        "UPDATE language SET language_id = 60 WHERE language_id = 6",
        "DELETE FROM payment WHERE customer_id = 1",
        "DELETE FROM film_actor WHERE actor_id = 2",
        "DELETE FROM actor WHERE actor_id = 2");
    member.execute(
        "UPDATE film SET special_features = '{Trailers}', description = 'Ebb' WHERE film_id = 2",
        "UPDATE customer SET email = NULL WHERE customer_id <= 50",
        "INSERT INTO actor (first_name, last_name) VALUES ('NEW', 'ACTOR')",
        """
        WITH shop AS (INSERT INTO store (store_id, manager_staff_id, address_id) VALUES (3, 3, 1))
        INSERT INTO staff (staff_id, first_name, last_name, address_id, store_id, username)
        VALUES (3, 'A', 'B', 1, 3, 'ab')
        """);
    settle();
    assertThat(hub.number("SELECT actor_id FROM actor WHERE first_name = 'NEW'")).isEqualTo(201);
    assertThat(hub.count("customer WHERE email IS NULL")).isEqualTo(50);
    assertThat(member.column("SELECT film_id FROM film WHERE fulltext @@ 'tide | ebb' ORDER BY 1"))
        .containsExactly(1L, 2L);

    hub.execute(
        "WITH shop AS (DELETE FROM store WHERE store_id = 3) DELETE FROM staff WHERE staff_id = 3");
    settle();
    assertThat(member.count("store")).isEqualTo(2);
  }

  /** What a trigger made of a row at one side may take one more sync to reach the other. */
  private void settle() {
    for (int round = 0; round < 2; round++) {
      SyncResult result = sync();
      assertThat(result.conflictCount() + result.parkedRows()).as("%s", result).isZero();
    }

    assertThatReplicas(hub, member).haveEqualRows(Sakila.TABLES);

    assertThat(sync().sentRows()).isZero();
  }
}
