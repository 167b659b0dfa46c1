package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SnapshotCommandTest extends TwoDatabases {
  @Test
  void aMemberFilledFromARefreshedSnapshotSyncsOnlyWhatCameAfter() throws SQLException {
    String snapshot = folder.resolve("snapshot").toString();
    assertThat(Run.of("snapshot", "write", hub, snapshot).succeeds().out())
        .contains("Wrote 2 rows");
    execute(hub, "INSERT INTO item VALUES (3, 'pot')");
    assertThat(Run.of("snapshot", "write", hub, snapshot).succeeds().out())
        .contains("holds 3 rows");
    execute(hub, "INSERT INTO item VALUES (4, 'jug')");

    Run.of("snapshot", "fill", laptop, snapshot).succeeds();

    assertThat(names(laptop)).containsExactly("tea", "mug", "pot");
    assertThat(sync("--json").succeeds().json().get("downloadedRows").getAsLong()).isEqualTo(1);
  }

  @Test
  void aDamagedSnapshotIsRefusedUntilItIsRewritten() throws IOException {
    Path snapshot = folder.resolve("snapshot");
    Run.of("snapshot", "write", hub, snapshot.toString()).succeeds();
    try (Stream<Path> files = Files.list(snapshot)) {
      Path rows = files.filter(file -> file.toString().endsWith(".rows")).findAny().orElseThrow();
      Files.writeString(rows, "rubbish");
    }

    assertThat(Run.of("snapshot", "verify", snapshot.toString()).failsWith(ExitCode.FAILED))
        .contains("damaged");

    Run.of("snapshot", "write", hub, snapshot.toString(), "--rewrite").succeeds();
    Run.of("snapshot", "verify", snapshot.toString()).succeeds();
  }
}
