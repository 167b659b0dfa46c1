package dev.tidemark.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class QuietLogTest {
  // In a JVM of its own, since a banner is written only once.
  @Test
  void openingSyncingAndClosingLogNothingAtInfo() throws Exception {
    Process host =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=info",
                "-cp",
                System.getProperty("java.class.path"),
                QuickStart.class.getName())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    String log = new String(host.getErrorStream().readAllBytes(), UTF_8);

    assertThat(log.lines().filter(line -> !line.startsWith("Picked up "))).isEmpty();
    assertThat(host.waitFor()).isZero();
  }
}
