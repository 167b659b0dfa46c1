package dev.tidemark.h2.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A hub with a table {@code t}, and as many further databases as a test asks for. */
abstract class Fleet {
  static final Scope ALL = Scope.allTables("all");
  static final Scope BY_TENANT =
      Scope.builder("tenant")
          .table("t", t -> t.where(Filter.column("v").equalToParameter("v")))
          .build();

  private final List<TestDatabase> databases = new ArrayList<>();
  final TestDatabase hub = database();

  @BeforeEach
  void createTable() {
    hub.execute("CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (0, 0)");
  }

  @AfterEach
  void dropDatabases() {
    databases.forEach(TestDatabase::close);
  }

  final TestDatabase database() {
    TestDatabase database = new H2Databases(H2SyncProvider::of).create();
    databases.add(database);
    return database;
  }

  final List<TestDatabase> databases(int count) {
    return Stream.generate(this::database).limit(count).toList();
  }

  final List<TestDatabase> everyDatabase() {
    return databases;
  }

  final SyncOrchestrator toHub(TestDatabase member) {
    return SyncOrchestrator.between(member.provider(), hub.provider());
  }

  static void insert(TestDatabase database, int first, int last, int value) {
    database.fill("INSERT INTO t VALUES (?, ?)", first, last, id -> List.of(id, value));
  }

  static void eventually(BooleanSupplier condition) {
    long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    while (!condition.getAsBoolean()) {
      assertThat(end - System.nanoTime()).as("the time left to wait").isPositive();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  static List<String> threadsNamed(String prefix) {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith(prefix))
        .toList();
  }
}
