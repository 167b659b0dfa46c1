package dev.tidemark.interop.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.SyncResult;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.TestDatabase;
import java.util.OptionalInt;

/** A member of the long run, which holds one tenant's rows or all. */
record SoakMember(TestDatabase database, OptionalInt tenant) {
  private static final Scope OF_A_TENANT =
      Scope.builder("tenant")
          .table("customer", table -> table.where(Filter.column("tenant").equalToParameter("own")))
          .table("orders", table -> table.follows("customer"))
          .build();

  SyncResult sync(SyncProvider hub) {
    return SyncOrchestrator.between(database.provider(), hub)
        .withBatchBytes(1000)
        .synchronize(
            tenant.isEmpty() ? Clerk.SCOPE : OF_A_TENANT.withParameter("own", tenant.getAsInt()));
  }

  void assertHoldsItsShareOf(TestDatabase hub) {
    String customers =
        " FROM customer" + (tenant.isEmpty() ? "" : " WHERE tenant = " + tenant.getAsInt());
    assertThat(database.provider().parkedRows().list()).as("parked in %s", this).isEmpty();
    assertThat(database.rows("SELECT * FROM customer"))
        .as("customers of %s", this)
        .containsExactlyInAnyOrderElementsOf(hub.rows("SELECT *" + customers));
    assertThat(database.rows("SELECT * FROM orders"))
        .as("orders of %s", this)
        .containsExactlyInAnyOrderElementsOf(
            hub.rows("SELECT * FROM orders WHERE customer_id IN (SELECT id" + customers + ")"));
  }
}
