package dev.tidemark.benchmarks.workload;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.benchmarks.database.Batch;
import dev.tidemark.benchmarks.database.Product;
import dev.tidemark.benchmarks.database.Server;
import dev.tidemark.benchmarks.database.Sql;
import dev.tidemark.engine.SyncOrchestrator;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/**
 * One member's sync at a hub of many tenants, when it is alone and when the others have been busy.
 * A tenth of the rows are customers, filtered by tenant, and the rest are their orders.
 *
 * @param rows rows at the hub
 * @param tenants how many share them
 * @param changes the other tenants' updates before each busy sync
 * @param repeats how many syncs of each kind are timed
 */
public record Tenants(int rows, int tenants, int changes, int repeats) {
  private static final int OWN_CHANGES = 5;
  private static final int WARM_UP_CHANGES = 1000;
  private static final int WARM_UPS_PER_REPEAT = 20;
  private static final Scope SCOPE =
      Scope.builder("tenants")
          .table("customer", table -> table.where(Filter.column("tenant").equalToParameter("own")))
          .table("orders", table -> table.follows("customer"))
          .build();

  /** Seconds for a sync that carries a few changes each way. */
  public record Times(Figures alone, Figures amongOthers) {}

  public Tenants {
    if (tenants < 2 || changes < 1 || repeats < 1 || rows / 10 / tenants < 2) {
      throw new IllegalArgumentException(
          "--tenants must be at least 2, --changes and --repeats at least 1, and --rows at least 20 for each tenant.");
    }
  }

  /** Takes both figures in turns, and then checks the member's rows. */
  public Times measure(Product product, Server server) throws Exception {
    String hubUrl = server.createDatabase();
    String memberUrl = server.createDatabase();
    try (Connection atHub = DriverManager.getConnection(hubUrl);
        Connection atMember = DriverManager.getConnection(memberUrl);
        SyncProvider hub = product.provider(hubUrl);
        SyncProvider member = product.provider(memberUrl);
        SyncProvider neighbour = product.provider(server.createDatabase())) {
      Run run = new Run(product, atHub, atMember, SyncOrchestrator.between(member, hub));
      run.fill();
      for (int i = 0; i < WARM_UPS_PER_REPEAT * repeats; i++) {
        // The way through many changes needs its warm-up too.
        if (i % 2 == 1) {
          run.changeOthers(Math.min(changes, WARM_UP_CHANGES));
          seal(neighbour, hub);
        }
        run.ownSync(false);
      }
      List<Double> alone = new ArrayList<>();
      List<Double> amongOthers = new ArrayList<>();
      while (alone.size() < repeats) {
        alone.add(run.ownSync(true));
        run.changeOthers(changes);
        seal(neighbour, hub);
        amongOthers.add(run.ownSync(true));
      }
      run.check();
      return new Times(new Figures(alone), new Figures(amongOthers));
    }
  }

  private static void seal(SyncProvider neighbour, SyncProvider hub) {
    SyncOrchestrator.between(neighbour, hub).synchronize(SCOPE.withParameter("own", 1));
  }

  /** Row {@code n} of either table is tenant {@code n % tenants}'s, and the member is tenant 0. */
  private final class Run {
    private final int customers = rows / 10 / tenants * tenants;
    private final int orders = rows - customers;
    private final SplittableRandom random = new SplittableRandom(0);
    private final Product product;
    private final Connection hub;
    private final Connection member;
    private final SyncOrchestrator orchestrator;

    Run(Product product, Connection hub, Connection member, SyncOrchestrator orchestrator) {
      this.product = product;
      this.hub = hub;
      this.member = member;
      this.orchestrator = orchestrator;
    }

    void fill() throws SQLException {
      Sql.execute(
          hub,
          "CREATE TABLE customer (id INT PRIMARY KEY, tenant INT, amount INT)",
          "CREATE TABLE orders (id INT PRIMARY KEY, customer INT REFERENCES customer (id), amount INT)",
          "CREATE INDEX customer_tenant ON customer (tenant)",
          "CREATE INDEX orders_customer ON orders (customer)");
      write(
          hub,
          "INSERT INTO customer VALUES (?, ?, 0)",
          customers,
          i -> new Object[] {i, i % tenants});
      write(
          hub, "INSERT INTO orders VALUES (?, ?, 0)", orders, i -> new Object[] {i, i % customers});
      sync();
    }

    double ownSync(boolean settled) throws Exception {
      int first = random.nextInt(orders / tenants - 2 * OWN_CHANGES);
      update(hub, "orders", OWN_CHANGES, i -> (first + i) * tenants);
      update(member, "orders", OWN_CHANGES, i -> (first + OWN_CHANGES + i) * tenants);
      if (settled) {
        product.settle(hub);
        product.settle(member);
        System.gc();
      }
      return Sample.timing(
              () -> {
                SyncResult result = sync();
                if (result.uploadedRows() != OWN_CHANGES
                    || result.downloadedRows() != OWN_CHANGES) {
                  throw new IllegalStateException(
                      "The sync did not carry the member's changes: " + result);
                }
              })
          .value();
    }

    void changeOthers(int changes) throws SQLException {
      update(hub, "customer", changes / 10, i -> anothers(customers));
      update(hub, "orders", changes - changes / 10, i -> anothers(orders));
    }

    void check() throws SQLException {
      String sum = "SELECT COUNT(*) + SUM(amount) FROM orders";
      if (Sql.number(member, sum) != Sql.number(hub, sum + " WHERE id % " + tenants + " = 0")) {
        throw new IllegalStateException("The member's orders differ from its tenant's at the hub.");
      }
    }

    private SyncResult sync() {
      return orchestrator.synchronize(SCOPE.withParameter("own", 0));
    }

    private int anothers(int tableRows) {
      return random.nextInt(tableRows / tenants) * tenants + random.nextInt(1, tenants);
    }

    private void update(Connection at, String table, int count, IntFunction<Integer> key)
        throws SQLException {
      write(
          at,
          "UPDATE " + table + " SET amount = amount + 1 WHERE id = ?",
          count,
          i -> new Object[] {key.apply(i)});
    }

    private void write(Connection at, String sql, int count, IntFunction<Object[]> values)
        throws SQLException {
      at.setAutoCommit(false);
      try (Batch batch = new Batch(product, at, sql)) {
        for (int i = 0; i < count; i++) {
          if (batch.add(values.apply(i))) {
            at.commit();
          }
        }
        batch.flush();
      }
      at.setAutoCommit(true);
    }
  }
}
