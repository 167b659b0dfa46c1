package dev.tidemark.h2.faults;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Scope;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.faults.FaultyDataSource;
import dev.tidemark.testkit.faults.Replicas;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Data sources that are not HikariCP, and so neither tell their size nor reset a connection. */
class OtherPoolsTest {
  private static final Scope SCOPE = Scope.allTables("notes");

  private final Replicas replicas = Replicas.inMemory(H2SyncProvider::of, 1);
  private final TestDatabase hub = replicas.hub();
  private final JdbcConnectionPool pool =
      JdbcConnectionPool.create(hub.jdbc(connection -> connection.getMetaData().getURL()), "", "");

  OtherPoolsTest() {
    hub.execute("CREATE TABLE note (id INT PRIMARY KEY)", "INSERT INTO note VALUES (1)");
    pool.setLoginTimeout(1);
  }

  @AfterEach
  void close() {
    pool.dispose();
    replicas.close();
  }

  @Test
  void twoConnectionsWillDo() {
    pool.setMaxConnections(2);
    FaultyDataSource watched = FaultyDataSource.over(pool);

    sync(watched);
    hub.execute("INSERT INTO note VALUES (2)");
    sync(watched);

    assertThatReplicas(replicas.all()).haveConverged(SCOPE);
    assertThat(watched.openConnections() + watched.alteredConnections()).isZero();
  }

  @Test
  void poolOfOneIsWaitedForOnce() {
    pool.setMaxConnections(1);
    AtomicInteger waits = new AtomicInteger();

    assertThatThrownBy(() ->
            sync(
                lending(() -> {
                  waits.addAndGet(pool.getActiveConnections());
                  return pool.getConnection();
                })))
        .isInstanceOf(InvalidSettingException.class)
        .hasMessageContainingAll("two connections", "Enlarge it");

    assertThat(waits).hasValue(1);
  }

  @Test
  void oneConnectionThatIsLentTwiceIsRefused() throws SQLException {
    try (Connection only = pool.getConnection()) {
      Connection neverClosed =
          (Connection)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {Connection.class},
                  (self, method, arguments) ->
                      switch (method.getName()) {
                        case "close" -> null;
                        case "equals" -> arguments[0] instanceof Proxy;
                        default -> method.invoke(only, arguments);
                      });
      hub.provider().provision(SCOPE);

      assertThatThrownBy(() -> sync(lending(() -> neverClosed)))
          .isInstanceOf(InvalidSettingException.class)
          .hasMessageContaining("the same one twice");
    }
  }

  private void sync(DataSource ofTheHub) {
    SyncOrchestrator.between(replicas.member(0).provider(), H2SyncProvider.of(ofTheHub))
        .synchronize(SCOPE);
  }

  private DataSource lending(Callable<Connection> connections) {
    return (DataSource)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {DataSource.class},
            (self, method, arguments) ->
                method.getName().equals("getConnection")
                    ? connections.call()
                    : method.invoke(pool, arguments));
  }
}
