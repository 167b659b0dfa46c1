package dev.tidemark.interop.faults;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.faults.Replicas;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The accounts of the long runs notice losses that a comparison of the replicas does not. */
class AccountsTest {
  private final Replicas replicas = Replicas.inMemory(H2SyncProvider::of, 2);
  private final AtomicInteger tokens = new AtomicInteger();

  @BeforeEach
  void writeEverywhere() {
    Clerk.createTables(replicas.hub());
    replicas.all().forEach(Clerk::createJournal);
    replicas.syncAll(Clerk.SCOPE);
    for (int round = 0; round < 6; round++) {
      for (TestDatabase database : replicas.all()) {
        Clerk clerk = new Clerk(database, tokens::incrementAndGet, tenant -> tenant, 2);
        for (int i = 0; i < 10; i++) {
          clerk.write();
        }
      }
      replicas.syncAll(Clerk.SCOPE);
    }
  }

  @AfterEach
  void close() {
    replicas.close();
  }

  @Test
  void theyBalanceWhenNothingIsLost() {
    audit();
  }

  @Test
  void theyNoticeLosersThatWereNotLogged() {
    replicas.all().forEach(database -> database.provider().conflictLog().clear());

    assertThatThrownBy(this::audit).hasMessageContaining("writes that were lost");
  }

  @Test
  void theyNoticeADeleteThatWasUndone() {
    replicas
        .hub()
        .execute(
            "INSERT INTO customer VALUES (9000, 0, 9000, 0)",
            "INSERT INTO journal VALUES (9000, 9000, 0, 0), (9001, 9000, 9000, 1)");

    assertThatThrownBy(this::audit).hasMessageContaining("deletes that were lost");
  }

  @Test
  void theyNoticeAWriteThatItsSourceForgot() {
    replicas.hub().execute("INSERT INTO customer VALUES (9000, 0, 9000, 0)");

    assertThatThrownBy(this::audit).hasMessageContaining("not kept by their source");
  }

  @Test
  void aForgottenWriteExplainsAnotherOnlyIfItLeftATrace() {
    replicas
        .hub()
        .execute(
            "INSERT INTO customer VALUES (9000, 0, 9002, 9000)",
            "INSERT INTO journal VALUES (9000, 9000, 0, 0)");
    Accounts accounts = collect();
    Write unseen = new Write(9001, 9000, 9000, false);
    Write present = new Write(9002, 9000, 9000, false);

    assertThatThrownBy(() -> accounts.assertNothingIsLost(replicas.hub(), List.of(unseen)))
        .hasMessageContaining("writes that were lost");
    accounts.assertNothingIsLost(replicas.hub(), List.of(present));
  }

  private void audit() {
    collect().assertNothingIsLost(replicas.hub());
  }

  private Accounts collect() {
    replicas.syncAll(Clerk.SCOPE);
    replicas.syncAll(Clerk.SCOPE);
    assertThatReplicas(replicas.all()).haveConverged(Clerk.SCOPE);
    Accounts accounts = new Accounts();
    replicas.all().forEach(accounts::collect);
    return accounts;
  }
}
