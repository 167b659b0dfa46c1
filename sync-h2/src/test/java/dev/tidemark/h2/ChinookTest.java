package dev.tidemark.h2;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.SampleData;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ChinookTest {
  private static final Scope STORE = Scope.allTables("chinook");

  private final DatabaseFactory h2 = new H2Databases(H2SyncProvider::of);
  @AutoClose private final TestDatabase hub = h2.create();
  @AutoClose private final TestDatabase shop = h2.create();
  @AutoClose private final TestDatabase office = h2.create();

  @Test
  void goesIntoTwoEmptyMembersTakesEditsOnAllThreeAndEndsEqual() {
    SampleData.loadChinook(hub);
    assertThat(sync(shop).downloadedRows()).isEqualTo(SampleData.CHINOOK_ROWS);
    assertThat(sync(office).downloadedRows()).isEqualTo(SampleData.CHINOOK_ROWS);
    assertThatReplicas(hub, shop, office).haveEqualRows(SampleData.CHINOOK_TABLES);

    hub.execute(
        "UPDATE track SET unit_price = 1.29 WHERE genre_id = 1",
        "UPDATE customer SET city = 'São Paulo' WHERE customer_id = 1");
    shop.execute(
        "INSERT INTO invoice (invoice_id, customer_id, invoice_date, total)"
            + " VALUES (413, 1, '2026-01-02 03:04:05', 1.98)",
        "INSERT INTO invoice_line VALUES (2241, 413, 1, 0.99, 1), (2242, 413, 2, 0.99, 1)",
        "DELETE FROM playlist_track WHERE playlist_id = 1",
        "DELETE FROM playlist WHERE playlist_id = 1",
        "UPDATE customer SET city = 'Zürich' WHERE customer_id = 1");
    office.execute(
        "INSERT INTO employee (employee_id, last_name, first_name) VALUES (9, 'Novák', 'Zoë')",
        "UPDATE employee SET reports_to = 9 WHERE reports_to IS NULL AND employee_id <> 9",
        "DELETE FROM invoice_line WHERE invoice_id = 1",
        "DELETE FROM invoice WHERE invoice_id = 1");
    List<SyncResult> results = List.of(sync(shop), sync(office), sync(shop));

    assertThat(results).extracting(SyncResult::conflictCount).containsExactly(1L, 0L, 0L);
    assertThat(results).extracting(SyncResult::parkedRows).containsOnly(0L);
    assertThatReplicas(hub, shop, office).haveEqualRows(SampleData.CHINOOK_TABLES);
    assertThat(office.count("track WHERE unit_price = 1.29")).isEqualTo(1297);
    assertThat(office.count("invoice_line WHERE invoice_id IN (1, 413)")).isEqualTo(2);
    assertThat(office.count("playlist_track WHERE playlist_id = 1")).isZero();
    assertThat(shop.value("SELECT reports_to FROM employee WHERE employee_id = 1")).isEqualTo(9L);
    assertThat(shop.value("SELECT city FROM customer WHERE customer_id = 1"))
        .isEqualTo("São Paulo");
    assertThat(sync(shop).sentRows() + sync(office).sentRows()).isZero();
  }

  private SyncResult sync(TestDatabase member) {
    return SyncOrchestrator.between(member.provider(), hub.provider()).synchronize(STORE);
  }
}
