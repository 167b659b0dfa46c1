package dev.tidemark.h2.fleet;

import static dev.tidemark.testkit.TestDatabase.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.snapshot.Chunk;
import dev.tidemark.engine.internal.snapshot.SnapshotFolder;
import dev.tidemark.engine.snapshot.DamagedSnapshotException;
import dev.tidemark.engine.snapshot.SnapshotSource;
import dev.tidemark.engine.snapshot.SnapshotWriter;
import dev.tidemark.engine.snapshot.SyncSnapshot;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.FaultyLink.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SnapshotFilesTest extends Snapshots {

  @BeforeEach
  void writeSnapshot() {
    insert(hub, 1, 199, 0);
    write(ALL);
  }

  @Test
  void anyFileCutAlteredOrLengthenedIsRefusedBeforeAnythingChanges() throws IOException {
    List<Path> files = new ArrayList<>(rowFiles());
    files.add(folder.resolve("manifest"));
    Random random = new Random(7);
    for (int round = 0; round < 6 * files.size(); round++) {
      Path file = files.get(round / 6);
      byte[] intact = Files.readAllBytes(file);
      int at = random.nextInt(intact.length);
      byte[] damaged =
          Arrays.copyOf(intact, new int[] {at, intact.length + 1, intact.length}[round % 3]);
      if (round % 3 == 2) {
        damaged[at] ^= (byte) (1 << random.nextInt(8));
      }
      Files.write(file, damaged);

      assertThatThrownBy(() -> fill(member, ALL))
          .isInstanceOf(DamagedSnapshotException.class)
          .hasMessageContaining(file.getFileName().toString());
      Files.write(file, intact);
    }
    assertThat(member.count("information_schema.tables WHERE table_schema <> 'INFORMATION_SCHEMA'"))
        .isZero();
  }

  @Test
  void damagedRefreshLeavesTheReplicaAloneAndARewriteMendsIt() throws IOException {
    fill(member, ALL);
    List<Path> old = rowFiles();
    hub.execute("UPDATE t SET v = 1");
    write(ALL);
    for (Path file : rowFiles()) {
      if (!old.contains(file) || file.equals(old.getFirst())) {
        Files.write(file, new byte[(int) Files.size(file)]);
      }
    }

    assertThatThrownBy(() -> fill(member, ALL)).isInstanceOf(DamagedSnapshotException.class);
    assertThatThrownBy(SyncSnapshot.in(folder)::verify).hasMessageContaining("checksum");
    assertThat(member.number("SELECT SUM(v) FROM t")).isZero();

    writer(ALL).rewrite(folder);
    assertThat(SyncSnapshot.in(folder).verify().rows()).isEqualTo(200);
    fill(member, ALL);
    assertLevelWithHub(member);
  }

  @Test
  void missingFileIsNamedAndTheNextRefreshWritesItAgain() throws IOException {
    Files.delete(rowFiles().getFirst());
    assertThatThrownBy(() -> fill(member, ALL)).hasMessageContaining("is missing");

    write(ALL);

    assertThat(fill(member, ALL).downloadedRows()).isEqualTo(200);
  }

  @Test
  void otherFormatAndEmptyFolderAreNamed() throws IOException {
    byte[] manifest = Files.readAllBytes(folder.resolve("manifest"));
    manifest["Tidemark snapshot ".length()] = '9';
    byte[] body = Arrays.copyOf(manifest, manifest.length - 32);
    System.arraycopy(Hashes.sha256().digest(body), 0, manifest, body.length, 32);
    Files.write(folder.resolve("manifest"), manifest);

    assertThatThrownBy(() -> fill(member, ALL)).hasMessageContaining("is a Tidemark snapshot 9.");
    assertThatThrownBy(SyncSnapshot.in(folder.resolve("none"))::info)
        .hasMessageContaining("No snapshot is there");
    assertThat(writer(ALL).rewrite(folder).snapshot().rows()).isEqualTo(200);
  }

  @Test
  void noNameLeadsOutOfTheFolder() throws IOException {
    SnapshotFolder inner = new SnapshotFolder(Files.createDirectory(folder.resolve("inner")));

    for (String name : List.of("../manifest", folder.resolve("manifest").toString())) {
      assertThatThrownBy(() -> inner.open(name, Deadline.NONE))
          .isInstanceOf(NoSuchFileException.class);
    }
    assertThatThrownBy(() -> new Chunk(0, false, 1, 1, "../" + "0".repeat(61)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void writerThatFailsLeavesTheOldSnapshotAndKeepsOutASecond() throws IOException {
    Path unrelated = Files.writeString(folder.resolve("notes.rows"), "mine");
    hub.execute("UPDATE t SET v = 1");
    FaultyLink link = FaultyLink.to(hub.provider());
    link.before(
            Call.READ,
            () -> assertThatThrownBy(() -> write(ALL)).isInstanceOf(SyncBusyException.class))
        .failAfterBatches(0);

    assertThatThrownBy(() -> SnapshotWriter.of(link, ALL).writeTo(folder))
        .hasMessage(FaultyLink.MESSAGE);

    fill(member, ALL);
    assertThat(member.rows("SELECT COUNT(*), SUM(v) FROM t")).containsExactly(row(200, 0));
    assertThat(write(ALL).writtenRows()).isEqualTo(200);
    assertThat(unrelated).exists();
  }

  @Test
  void readerWhoseFilesAreReplacedGoesOnWithTheNewSnapshot() {
    AtomicInteger opened = new AtomicInteger();
    SnapshotSource slow =
        (name, deadline) -> {
          for (int round = opened.incrementAndGet() == 3 ? 2 : 0; round > 0; round--) {
            hub.execute("UPDATE t SET v = v + 1");
            writer(ALL).rewrite(folder);
          }
          return Files.newInputStream(folder.resolve(name));
        };

    try (SyncSnapshot snapshot = SyncSnapshot.from(slow)) {
      snapshot.fill(member.provider(), ALL);
    }

    assertThat(member.number("SELECT MIN(v) FROM t")).isEqualTo(2);
    assertLevelWithHub(member);
  }

  @Test
  void fileFromElsewhereIsFetchedOnceHoweverOftenTheLinkBreaks() throws IOException {
    List<String> fetched = new CopyOnWriteArrayList<>();
    AtomicInteger attempts = new AtomicInteger();
    SnapshotSource flaky =
        (name, deadline) -> {
          if (attempts.incrementAndGet() % 3 == 1) {
            throw new IOException("Connection reset");
          }
          fetched.add(name);
          return Files.newInputStream(folder.resolve(name));
        };

    try (SyncSnapshot snapshot = SyncSnapshot.from(flaky)) {
      databases(2)
          .forEach(replica -> snapshot.fill(replica.provider(), ALL, each -> each.withRetries(1)));
    }

    assertThat(fetched).filteredOn(name -> name.endsWith(".rows")).hasSize(rowFiles().size());
  }
}
