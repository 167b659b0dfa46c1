package dev.tidemark.h2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Resolution;
import dev.tidemark.api.Row;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.engine.snapshot.SnapshotWriter;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.h2.H2Databases;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A BLOB that is spooled to a file must act as its bytes would, wherever it goes. */
class LargeBlobsTest {
  private static final String TABLE = "CREATE TABLE item (id INT PRIMARY KEY, n INT, v %s)";
  private static final Scope ALL = Scope.allTables("all");

  private final H2Databases databases = new H2Databases(H2SyncProvider::of);
  private final TestDatabase hub = databases.create();
  private final TestDatabase member = databases.create();
  private final SyncOrchestrator pair = SyncOrchestrator.between(member.provider(), hub.provider());

  @BeforeEach
  void fillTheHub() {
    hub.execute(TABLE.formatted("BLOB"), "INSERT INTO item VALUES (1, 0, NULL)");
    write(hub, 1);
  }

  @AfterEach
  void close() {
    member.close();
    hub.close();
  }

  @Test
  void itIsLoadedUpdatedComparedAndDeleted() {
    pair.synchronize(ALL);
    assertHolds(member, 1);
    write(member, 2);
    pair.synchronize(ALL);
    assertHolds(hub, 2);
    assertThat(pair.verify(ALL).isEqual()).isTrue();
    databases.withoutTriggers(member, "item", "UPDATE item SET v = v || X'01'");
    assertThat(pair.verify(ALL).differingRows()).isOne();
    hub.execute("DELETE FROM item");
    assertThat(pair.synchronize(ALL).downloadedRows()).isOne();
  }

  @Test
  void equalContentIsNoConflictThoughOneSideHoldsItInMemory() {
    member.execute(TABLE.formatted("VARBINARY"));
    pair.synchronize(ALL);
    assertHolds(member, 1);
    write(hub, 2);
    write(member, 2);
    assertThat(pair.synchronize(ALL).conflictCount()).isZero();
  }

  @Test
  void resolverAndConflictLogGetItsBytes() {
    pair.synchronize(ALL);
    write(hub, 2);
    write(member, 3);
    pair.withConflictResolver(conflict ->
            holds(conflict.remote().orElseThrow().get("v"), 2)
                ? Resolution.remote()
                : Resolution.local())
        .synchronize(ALL);
    assertHolds(member, 2);
    Row loser = hub.provider().conflictLog().list().getFirst().loser().orElseThrow();
    assertThat(holds(loser.get("v"), 3)).isTrue();
  }

  @Test
  void itIsParkedWholeWhileTheColumnIsTooShort() {
    member.execute(TABLE.formatted("BLOB(100)"));
    assertThat(pair.synchronize(ALL).parkedRows()).isOne();
    Row parked = member.provider().parkedRows().list().getFirst().row().orElseThrow();
    assertThat(holds(parked.get("v"), 1)).isTrue();
  }

  @Test
  void transformAndFilterGetItsBytes() {
    Scope scope =
        Scope.builder("some")
            .table(
                "item",
                table ->
                    table
                        .direction(SyncDirection.DOWNLOAD)
                        .where(Filter.column("v").notEqualTo(new byte[1]))
                        .transform("v", value -> content(holds(value, 1) ? 2 : 3)))
            .build();
    pair.synchronize(scope);
    assertHolds(member, 2);
  }

  @Test
  void itIsEncodedAsItsBytes(@TempDir Path folder) {
    SnapshotWriter.of(hub.provider(), ALL).writeTo(folder);
    try (SyncSnapshot snapshot = SyncSnapshot.in(folder)) {
      snapshot.fill(member.provider(), ALL);
    }
    assertHolds(member, 1);
  }

  @Test
  void migrationTellsWhetherItHasChanged() {
    pair.synchronize(ALL);
    hub.provider().migrate(() -> {});
    assertThat(pair.synchronize(ALL).sentRows()).isZero();
    hub.provider().migrate(() -> write(hub, 2));
    pair.synchronize(ALL);
    assertHolds(member, 2);
  }

  /** Values differ in their last byte alone. */
  private static byte[] content(int last) {
    byte[] content = new byte[SpooledBlob.LEAST_BYTES + 1];
    content[content.length - 1] = (byte) last;
    return content;
  }

  private static boolean holds(Object value, int last) {
    return Arrays.equals((byte[]) value, content(last));
  }

  private static void write(TestDatabase side, int last) {
    side.jdbc(connection -> {
      try (PreparedStatement update = connection.prepareStatement("UPDATE item SET v = ?")) {
        update.setBytes(1, content(last));
        return update.executeUpdate();
      }
    });
  }

  private static void assertHolds(TestDatabase side, int last) {
    List<byte[]> values =
        side.jdbc(c -> Jdbc.query(c, "SELECT v FROM item", row -> row.getBytes(1)));
    assertThat(values.stream().map(value -> holds(value, last))).containsExactly(true);
  }
}
