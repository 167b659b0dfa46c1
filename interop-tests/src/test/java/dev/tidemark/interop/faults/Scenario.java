package dev.tidemark.interop.faults;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.engine.snapshot.SnapshotWriter;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import dev.tidemark.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;

/** Something that a host does, and that may fail at any point. */
enum Scenario {
  /** Provisions both sides, creates the member's tables and loads them. */
  FIRST_SYNC(false) {
    @Override
    void arrange(Rig rig) {
      rig.member.execute("DROP TABLE orders", "DROP TABLE customer");
      fill(rig.hub);
    }
  },

  /** Compares two sides that hold nearly the same rows. */
  FIRST_SYNC_OF_COPIES(false) {
    @Override
    void arrange(Rig rig) {
      rig.both().forEach(Scenario::fill);
      rig.member.execute("UPDATE customer SET name = 'own' WHERE id = 1", customer(8));
      rig.hub.execute(customer(9));
    }
  },

  /** Inserts, deletes, a conflict, a swap of unique values and a parked row. */
  SYNC(true) {
    @Override
    void arrange(Rig rig) {
      edit(rig, scope());
    }
  },

  BATCHED_SYNC(true) {
    @Override
    void arrange(Rig rig) {
      edit(rig, scope());
    }

    @Override
    void act(Rig rig) {
      rig.orchestrator().withApplyMode(ApplyMode.BATCHED).synchronize(scope());
    }
  },

  /** The same changes, staged at the hub and spooled at the member. */
  SYNC_OVER_HTTP(true) {
    @Override
    void arrange(Rig rig) {
      rig.serve(scope());
      edit(rig, scope());
    }

    @Override
    void act(Rig rig) {
      rig.serve(scope());
      rig.sync(scope());
    }
  },

  /** Rows enter and leave a filter, and an upload is refused. */
  FILTERED_SYNC(true) {
    @Override
    Scope scope() {
      return Scope.builder("north")
          .tables("probe")
          .table("customer", table -> table.where(Filter.column("region").equalTo(0)))
          .table("orders", table -> table.follows("customer"))
          .build();
    }

    @Override
    void arrange(Rig rig) {
      reset(rig, scope());
      rig.hub.execute("UPDATE customer SET region = 1 - region WHERE id IN (2, 3)");
      rig.member.execute("UPDATE orders SET note = 'edited'", customer(9));
    }
  },

  /** Purges deletes that the member has not read, so that it has to recover. */
  CLEANUP(true) {
    @Override
    void arrange(Rig rig) {
      reset(rig, scope());
      rig.hub.execute("DELETE FROM orders WHERE id < 3");
      rig.member.execute("UPDATE orders SET note = 'edited' WHERE id = 4");
      rig.syncBystander(scope());

      rig.clock.advance(Duration.ofHours(2));
    }

    @Override
    void act(Rig rig) {
      for (Side side : Side.values()) {
        rig.provider(side).cleanUp(Duration.ofHours(1));
      }
      rig.sync(scope());
    }
  },

  /** Adds the hub's new column at the member, and fills it. */
  ADDED_COLUMN(false) {
    @Override
    void arrange(Rig rig) {
      reset(rig, scope());
      rig.member.execute("UPDATE customer SET name = 'pending' WHERE id = 1");
      rig.hub.execute(
          "ALTER TABLE customer ADD phone {text(9)}",
          "UPDATE customer SET phone = '555' WHERE id > 1");
    }
  },

  /** Lifts the hub's tracking, writes meanwhile, and puts it back. */
  MIGRATION(true) {
    @Override
    void arrange(Rig rig) {
      reset(rig, scope());
      rig.hub.execute("UPDATE orders SET note = 'before' WHERE id = 1");
    }

    @Override
    void act(Rig rig) {
      rig.provider(Side.REMOTE)
          .migrate(
              List.of("orders", "probe"),
              () ->
                  rig.hub.execute(
                      "UPDATE orders SET note = 'during' WHERE id = 2",
                      "DELETE FROM orders WHERE id = 3"));
    }

    @Override
    void recover(Rig rig) {
      act(rig);
      rig.sync(scope());
    }
  },

  REPAIR(true) {
    @Override
    void arrange(Rig rig) {
      reset(rig, scope());
      rig.hub
          .factory()
          .withoutTriggers(
              rig.hub,
              "orders",
              "UPDATE orders SET note = 'unseen' WHERE id = 2",
              "DELETE FROM orders WHERE id = 3");
    }

    @Override
    void act(Rig rig) {
      rig.orchestrator().repair(scope(), Side.REMOTE);
    }
  },

  /** Writes a snapshot, and fills the member from it. */
  SNAPSHOT(false) {
    @Override
    void arrange(Rig rig) {
      rig.member.execute("DROP TABLE orders", "DROP TABLE customer");
      fill(rig.hub);
      rig.provider(Side.REMOTE).provision(scope());
      rig.hub.execute(customer(9));
    }

    @Override
    void act(Rig rig) {
      SnapshotWriter.of(rig.link(Side.REMOTE), scope()).withFileBytes(200).writeTo(rig.folder);
      try (SyncSnapshot snapshot = SyncSnapshot.in(rig.folder)) {
        snapshot.fill(rig.link(Side.LOCAL), scope(), sync -> sync.withRetries(0));
      }
    }

    @Override
    void recover(Rig rig) {
      act(rig);
      rig.sync(scope());
    }
  },

  /** A failure is followed by a sync, or by the remedy that its refusal names. */
  DEPROVISIONING(false) {
    @Override
    void arrange(Rig rig) {
      reset(rig, scope());
    }

    @Override
    void act(Rig rig) {
      for (Side side : Side.values()) {
        rig.provider(side).forceDeprovision(scope());
      }
    }

    @Override
    void recover(Rig rig) {
      try {
        rig.sync(scope());
      } catch (ScopeException e) {
        act(rig);
        rig.sync(scope());
      }
    }
  };

  static final List<String> TABLES = List.of("customer", "orders", "probe");

  /** Whether it can be arranged again on the databases of an earlier trial, which is quicker. */
  final boolean repeatable;

  Scenario(boolean repeatable) {
    this.repeatable = repeatable;
  }

  static void createTables(TestDatabase database) {
    database.execute(
        "CREATE TABLE customer (id {int} PRIMARY KEY, region {int}, name {text(20)} NOT NULL UNIQUE)",
        "CREATE TABLE orders (id {identity_key}, customer_id {int} REFERENCES customer (id), note {text(20)})",
        "CREATE TABLE probe (id {int} PRIMARY KEY)");
  }

  Scope scope() {
    return Scope.allTables("shop");
  }

  boolean sendsMessages() {
    return this != MIGRATION && this != DEPROVISIONING;
  }

  abstract void arrange(Rig rig);

  void act(Rig rig) {
    rig.sync(scope());
  }

  void recover(Rig rig) {
    act(rig);
  }

  private static void edit(Rig rig, Scope scope) {
    reset(rig, scope);
    rig.hub.execute(
        "UPDATE orders SET note = 'hub' WHERE id IN (1, 2)",
        "DELETE FROM orders WHERE id = 4",
        "DELETE FROM customer WHERE id = 4",
        "INSERT INTO customer VALUES (7, 0, 'rival')");
    rig.member.execute(
        "UPDATE orders SET note = 'member' WHERE id IN (2, 3)",
        "UPDATE customer SET name = 'spare' WHERE id = 1",
        "UPDATE customer SET name = 'name 1' WHERE id = 2",
        "UPDATE customer SET name = 'name 2' WHERE id = 1",
        "INSERT INTO customer VALUES (8, 0, 'rival')",
        customer(9));
  }

  private static void reset(Rig rig, Scope scope) {
    rig.member.execute("DELETE FROM customer WHERE id = 8");
    rig.hub.execute("DELETE FROM orders", "DELETE FROM customer", "DELETE FROM probe");
    fill(rig.hub);
    rig.sync(scope);
    for (Side side : Side.values()) {
      rig.provider(side).conflictLog().clear();
    }
  }

  private static void fill(TestDatabase database) {
    for (int id = 1; id <= 4; id++) {
      database.execute(customer(id), "INSERT INTO orders VALUES (" + id + ", " + id + ", 'new')");
    }
  }

  private static String customer(int id) {
    return "INSERT INTO customer VALUES (%s, %s, 'name %1$s')".formatted(id, id % 2);
  }
}
