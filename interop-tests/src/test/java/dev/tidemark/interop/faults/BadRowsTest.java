package dev.tidemark.interop.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncResult;
import dev.tidemark.testkit.faults.Fault;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows that break a check are found by trying the check, and only a write decides. */
class BadRowsTest {
  private static final Scope ITEMS = Scope.builder("items").tables("item").build();
  private static final String ITEM = "CREATE TABLE item (id {int} PRIMARY KEY, v {int}%s)";
  private static final int ROWS = 1000;
  private static final int BAD = 10;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void eachBadRowCostsAFewWrites(Kind kind) {
    int writes = syncInto(kind, " CHECK (id > 0) CHECK (v >= 0)");

    // The whole batch, its good rows, each bad row, and each again when the pass ends.
    assertThat(writes).isBetween(BAD, 4 * BAD);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "H2       | , low {int} DEFAULT 0, CHECK (v >= low)",
        "SQLITE   | , low {int} DEFAULT 0, CHECK (v >= low)",
        "POSTGRES | , low {int} DEFAULT 0, CHECK (v >= low)",
        "POSTGRES | , CHECK (NOT jsonb_build_object(v::text, 0) ? '-1')",
        "POSTGRES | , CHECK (100 / (v + 1) > 0)",
        "SQLITE   | , CHECK (item.v >= 0 /* ) */ AND v <> '?')"
      })
  void checkThatIsHardToTryStillParksExactlyItsRows(Kind kind, String check) {
    syncInto(kind, check);
  }

  /** Returns how many statements have updated the member's table. */
  private int syncInto(Kind kind, String checks) {
    try (Rig rig = new Rig(Kind.H2, kind, folder)) {
      rig.hub.execute(ITEM.formatted(""));
      rig.member.execute(ITEM.formatted(checks));
      rig.hub.fill("INSERT INTO item VALUES (?, 0)", 1, ROWS, List::of);
      rig.orchestrator().withBatchBytes(1 << 20).synchronize(ITEMS);
      rig.hub.execute(
          "UPDATE item SET v = CASE WHEN MOD(id, %s) = 7 THEN -1 ELSE 1 END".formatted(ROWS / BAD));
      AtomicInteger writes = new AtomicInteger();
      rig.source(Side.LOCAL)
          .failAt(
              1,
              call -> {
                String sql = call.sql().toLowerCase(Locale.ROOT);
                if (call.runsStatement() && sql.matches("(?s)update [^=]*\"item\".*")) {
                  writes.incrementAndGet();
                }
                return false;
              },
              Fault.ERROR);

      SyncResult result = rig.orchestrator().withBatchBytes(1 << 20).synchronize(ITEMS);

      assertThat(result.parkedRows()).isEqualTo(BAD);
      assertThat(rig.member.number("SELECT SUM(v) FROM item")).isEqualTo(ROWS - BAD);
      return writes.get();
    }
  }
}
