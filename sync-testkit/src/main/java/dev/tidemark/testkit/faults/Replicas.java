package dev.tidemark.testkit.faults;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;

/**
 * A throw-away hub and its members, which start empty.
 *
 * <pre>{@code
 * try (Replicas replicas = Replicas.inMemory(H2SyncProvider::of, 2)) { ... }
 * }</pre>
 */
public final class Replicas implements AutoCloseable {
  private final List<TestDatabase> databases = new ArrayList<>();

  private Replicas() {}

  /** Makes them in H2's memory. It takes H2's provider, since the kit depends on none. */
  public static Replicas inMemory(Function<DataSource, SyncProvider> h2, int members) {
    DatabaseFactory factory = new H2Databases(h2);
    return of(factory, factory, members);
  }

  /** Makes a hub of one product, and so many members of another or the same. */
  public static Replicas of(DatabaseFactory hub, DatabaseFactory member, int members) {
    Replicas replicas = new Replicas();
    try {
      replicas.databases.add(hub.create());
      for (int i = 0; i < members; i++) {
        replicas.databases.add(member.create());
      }
      return replicas;
    } catch (RuntimeException e) {
      replicas.close();
      throw e;
    }
  }

  /** Returns the hub. */
  public TestDatabase hub() {
    return databases.getFirst();
  }

  /** Returns a member, counting from 0. */
  public TestDatabase member(int index) {
    return members().get(index);
  }

  /** Returns the members. */
  public List<TestDatabase> members() {
    return all().subList(1, databases.size());
  }

  /** Returns the hub, and then the members. */
  public List<TestDatabase> all() {
    return List.copyOf(databases);
  }

  /** Returns an orchestrator between a member and the hub. */
  public SyncOrchestrator orchestrator(int member) {
    return SyncOrchestrator.between(member(member).provider(), hub().provider());
  }

  /** Syncs every member with the hub twice, so that each also gets what the others sent. */
  public void syncAll(Scope scope) {
    int members = members().size();
    for (int turn = 0; turn < 2 * members; turn++) {
      orchestrator(turn % members).synchronize(scope);
    }
  }

  /** Removes the databases. */
  @Override
  public void close() {
    databases.forEach(TestDatabase::close);
  }
}
