package dev.tidemark.interop;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.SampleData;
import dev.tidemark.testkit.TestDatabase;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Chinook passes from product to product, is edited at each, and ends equal. */
class ChinookChainTest {
  private static final Scope ALL = Scope.allTables("chinook");

  @Test
  void fromPostgresThroughSqliteToH2() {
    try (TestDatabase postgres = Product.POSTGRES.create();
        TestDatabase sqlite = Product.SQLITE.create();
        TestDatabase h2 = Product.H2.create()) {
      passAlong(List.of(postgres, sqlite, h2));
    }
  }

  @Test
  void fromPostgresThroughSqliteAndH2ToSqlServer() {
    try (TestDatabase sqlServer = Product.SQL_SERVER.create();
        TestDatabase postgres = Product.POSTGRES.create();
        TestDatabase sqlite = Product.SQLITE.create();
        TestDatabase h2 = Product.H2.create()) {
      passAlong(List.of(postgres, sqlite, h2, sqlServer));
    }
  }

  private static void passAlong(List<TestDatabase> chain) {
    SampleData.loadChinook(chain.getFirst());
    for (int link = 1; link < chain.size(); link++) {
      assertThat(sync(chain, link).downloadedRows()).isEqualTo(SampleData.CHINOOK_ROWS);
    }
    assertThatReplicas(chain).haveEqualRows(SampleData.CHINOOK_TABLES);

    for (int i = 0; i < chain.size(); i++) {
      edit(chain.get(i), i + 1);
    }
    for (int link = chain.size() - 1; link > 1; link--) {
      sync(chain, link);
    }
    for (int link = 1; link < chain.size(); link++) {
      sync(chain, link);
    }

    assertThatReplicas(chain).haveEqualRows(SampleData.CHINOOK_TABLES);
    TestDatabase first = chain.getFirst();
    assertThat(first.count("artist JOIN album USING (artist_id) WHERE name LIKE 'Björk 日本 %'"))
        .isEqualTo(chain.size());
    assertThat(first.count("track WHERE unit_price = 12.34")).isEqualTo(chain.size());
    assertThat(first.count("employee WHERE hire_date = '2024-03-10 02:30'"))
        .isEqualTo(chain.size());
    assertThat(first.number("SELECT MIN(invoice_id) FROM invoice")).isEqualTo(chain.size() + 1);
    for (int link = 1; link < chain.size(); link++) {
      assertThat(sync(chain, link).sentRows()).isZero();
    }
  }

  private static void edit(TestDatabase database, int n) {
    database.inTransaction(host -> {
      host.update("INSERT INTO artist VALUES (?, ?)", 1000 + n, "Björk 日本 " + n);
      host.update("INSERT INTO album VALUES (?, 'Debut', ?)", 1000 + n, 1000 + n);
      host.update("UPDATE track SET unit_price = 12.34, composer = NULL WHERE track_id = ?", n);
      host.update(
          "UPDATE employee SET hire_date = ? WHERE employee_id = ?",
          LocalDateTime.of(2024, 3, 10, 2, 30),
          n);
      host.update("DELETE FROM invoice_line WHERE invoice_id = ?", n);
      host.update("DELETE FROM invoice WHERE invoice_id = ?", n);
      host.update("INSERT INTO playlist_track VALUES (2, ?)", n);
    });
  }

  private static SyncResult sync(List<TestDatabase> chain, int link) {
    SyncResult result =
        SyncOrchestrator.between(chain.get(link).provider(), chain.get(link - 1).provider())
            .synchronize(ALL);
    assertThat(result.conflictCount() + result.parkedRows()).as("%s", result).isZero();
    return result;
  }
}
