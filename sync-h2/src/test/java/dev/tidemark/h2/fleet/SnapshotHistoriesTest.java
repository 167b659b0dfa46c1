package dev.tidemark.h2.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.engine.snapshot.SnapshotWriter;
import dev.tidemark.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

/** Random histories of writes, refreshes, fills, syncs and cleanups. Each repetition is a seed. */
class SnapshotHistoriesTest extends Snapshots {
  private static final int KEYS = 12;

  @RepeatedTest(30)
  void fillsNeverLoseReviveOrDisputeARow(RepetitionInfo repetition) {
    Random random = new Random(repetition.getCurrentRepetition() + Long.getLong("seed", 0));
    boolean filtered = repetition.getCurrentRepetition() % 2 == 0;
    Scope scope = filtered ? BY_TENANT.withParameter("v", 0) : ALL;
    hub.execute("ALTER TABLE t ADD n INT");
    hub.fill("INSERT INTO t VALUES (?, ?, 0)", 1, KEYS / 2, id -> List.of(id, id % 2));
    String slice = "SELECT * FROM t" + (filtered ? " WHERE v = 0" : "") + " ORDER BY id";
    TestDatabase reader = database();
    write(scope);
    Object written = hub.rows(slice);
    fill(member, scope);
    int inserted = 0;
    long conflicts = 0;

    for (int step = 1; step <= 80; step++) {
      int key = random.nextInt(KEYS);
      switch (random.nextInt(14)) {
        case 0, 1, 2 -> hub.update("MERGE INTO t VALUES (?, ?, ?)", key, random.nextInt(2), step);
        case 3 -> hub.update("DELETE FROM t WHERE id = ?", key);
        case 4 -> inserted += member.update("INSERT INTO t VALUES (?, 0, 0)", 100 + step);
        case 5, 6, 7 -> {
          SnapshotWriter writer = writer(scope).withFileBytes(200);
          if (key == 0) {
            writer.rewrite(folder);
          } else {
            writer.writeTo(folder);
          }
          written = hub.rows(slice);
        }
        case 8, 9 -> {
          if (fills(reader, scope)) {
            assertThat(reader.rows("SELECT * FROM t ORDER BY id")).isEqualTo(written);
          } else {
            reader = database();
          }
        }
        case 10, 11 -> fills(member, scope);
        case 12 ->
            conflicts +=
                toHub(member)
                    .withDirection(key % 3 == 0 ? SyncDirection.UPLOAD : SyncDirection.BOTH)
                    .synchronize(scope)
                    .conflictCount();
        default -> hub.provider().cleanUp(key < 4 ? Duration.ZERO : Duration.ofDays(1));
      }
    }

    Object hubsOwn = hub.rows("SELECT * FROM t WHERE id < 100 ORDER BY id");
    conflicts += toHub(member).synchronize(scope).conflictCount();
    assertThat(conflicts).isZero();
    assertThat(hub.rows("SELECT * FROM t WHERE id < 100 ORDER BY id")).isEqualTo(hubsOwn);
    assertThat(hub.count("t WHERE id > 100")).isEqualTo(inserted);
    assertThat(member.rows("SELECT * FROM t ORDER BY id")).isEqualTo(hub.rows(slice));
  }

  /** Returns false if the replica is told to sync with the hub instead. */
  private boolean fills(TestDatabase replica, Scope scope) {
    try {
      assertThat(fill(replica, scope).conflictCount()).isZero();
      return true;
    } catch (ScopeException e) {
      assertThat(e).hasMessageEndingWith("Sync it with the hub.");
      return false;
    }
  }
}
