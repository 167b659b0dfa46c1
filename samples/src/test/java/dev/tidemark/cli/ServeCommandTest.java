package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServeCommandTest extends TwoDatabases {
  private static final Map<String, String> TOKEN = Map.of("TIDEMARK_TOKEN", "s3cr3t-token");

  @Test
  void membersSyncVerifyAndRepairOverHttp() throws Exception {
    try (Service server = serve(TOKEN, "--on-conflict", "local-wins")) {
      String url = urlOf(server);
      Run.with(TOKEN, "sync", laptop, url).succeeds();
      execute(hub, "UPDATE item SET name = 'the hub''s' WHERE id = 1");
      execute(laptop, "UPDATE item SET name = 'mine' WHERE id = 1");
      assertThat(Run.with(TOKEN, "sync", laptop, url, "-n").succeeds().out())
          .containsPattern("ITEM +1 +1");
      Run.with(TOKEN, "sync", laptop, url).succeeds();
      assertThat(names(hub)).containsExactly("mine", "mug");

      dropTriggers(laptop);
      execute(laptop, "DELETE FROM item WHERE id = 2");
      Run.of("restore-tracking", laptop).succeeds();
      Run.with(TOKEN, "verify", laptop, url).exitsWith(ExitCode.DIFFERENT);
      Run.with(TOKEN, "repair", laptop, url, "--right", "remote").succeeds();
      assertThat(names(laptop)).containsExactly("mine", "mug");
    }
  }

  @Test
  void aWrongTokenIsRefusedAndNotShown() throws Exception {
    try (Service server = serve(TOKEN)) {
      Map<String, String> wrong = Map.of("TIDEMARK_TOKEN", "wr0ng-token");
      Run refused = Run.with(wrong, "sync", laptop, urlOf(server), "--verbose");
      assertThat(refused.exitsWith(ExitCode.FAILED).err()).doesNotContain("wr0ng");
      Run.of("agent", laptop, urlOf(server)).failsWith(ExitCode.FAILED);
      assertThat(tables(laptop)).isEmpty();
    }
  }

  @Test
  void anAgentGetsTheRowsOfItsCallerAndMayNotUpload() throws Exception {
    Path callers =
        Files.writeString(
            folder.resolve("callers.json"),
            """
            {"north": {"token": "s3cr3t-token", "parameters": {"mine": [2, 3]}},
             "south": {"token": "another", "parameters": {"mine": 1}}}
            """);
    try (Service server =
            serve(Map.of(), "--callers=" + callers, "--where=item.id=:mine", "-d", "download");
        Service agent = new Service(TOKEN, "agent", laptop, urlOf(server))) {
      agent.awaitOut("1 row down");
      execute(laptop, "UPDATE item SET name = 'cup'");
      execute(hub, "INSERT INTO item VALUES (3, 'pot'), (4, 'jug')");
      agent.awaitOut("(?s)1 row down.*1 row down");
    }
    assertThat(names(laptop)).containsExactly("cup", "pot");
    assertThat(names(hub)).containsExactly("tea", "mug", "pot", "jug");
  }

  @Test
  void eachCallerIsFilledFromItsOwnSnapshot() throws Exception {
    Path callers =
        Files.writeString(
            folder.resolve("callers.json"),
            """
            {"north": {"token": "s3cr3t-token", "parameters": {"mine": 2}},
             "south": {"token": "another", "parameters": {"mine": 1}}}
            """);
    Path snapshots = folder.resolve("snapshots");
    Run.of("snapshot", "write", hub, snapshots + "/north", "--where=item.id=2").succeeds();
    try (Service server =
        serve(
            Map.of(), "--callers=" + callers, "--where=item.id=:mine", "--snapshot=" + snapshots)) {
      Run.with(Map.of("TIDEMARK_TOKEN", "another"), "snapshot", "fill", laptop, urlOf(server))
          .failsWith(ExitCode.FAILED);
      Run.with(TOKEN, "snapshot", "fill", laptop, urlOf(server)).succeeds();
      assertThat(names(laptop)).containsExactly("mug");
      assertThat(Run.with(TOKEN, "sync", laptop, urlOf(server)).succeeds().out())
          .contains("no changes");
    }
  }

  @Test
  void aNewColumnIsServedOnlyOnceItIsPublished() throws Exception {
    syncWithANewServer("--anonymous");
    execute(hub, "ALTER TABLE item ADD price INT DEFAULT 7");
    syncWithANewServer("--anonymous");
    assertThatThrownBy(() -> query(laptop, "SELECT price FROM item"))
        .hasMessageContaining("not found");

    syncWithANewServer("--anonymous", "--publish");
    assertThat(query(laptop, "SELECT price FROM item")).containsExactly("7", "7");
  }

  @Test
  void servesHttpsToThoseWhoTrustItsCertificate() throws Exception {
    Path keys = folder.resolve("keys.p12");
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    String options = "-genkeypair -alias hub -keyalg EC -dname CN=hub -ext SAN=ip:127.0.0.1";
    keytool.addAll(List.of(options.split(" ", -1)));
    keytool.addAll(List.of("-storepass", "st0repass", "-keystore", keys.toString()));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    Certificate certificate =
        KeyStore.getInstance(keys.toFile(), "st0repass".toCharArray()).getCertificate("hub");
    Path trusted = Files.write(folder.resolve("hub.crt"), certificate.getEncoded());

    Run.with(TOKEN, "serve", hub, "--keystore=" + keys).failsWith(ExitCode.USAGE);
    try (Service server =
        serve(
            Map.of("TIDEMARK_KEYSTORE_PASSWORD", "st0repass"),
            "--anonymous",
            "--keystore=" + keys)) {
      String url = server.awaitOut("https://\\S+/");
      assertThat(Run.of("sync", laptop, url).failsWith(ExitCode.FAILED)).contains("--trust");
      Run.of("sync", laptop, url, "--trust=" + trusted).succeeds();
    }
    assertThat(names(laptop)).containsExactly("tea", "mug");
  }

  @ParameterizedTest
  @CsvSource({
    "--publish, Say who may sync",
    "--listen=8585, HOST:PORT",
    "--listen=0.0.0.0:0, clear text",
    "--callers=no-such-file.json, no-such-file.json"
  })
  void refusesToStartUnsafelyAndChangesNothing(String option, String reason) throws SQLException {
    assertThat(Run.of("serve", hub, option).failsWith(ExitCode.USAGE)).contains(reason);
    assertThat(tables(hub)).containsExactly("ITEM");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "north s3cr3t",
        "{}",
        "{'north': 's3cr3t'}",
        "{'north': {'token': null}}",
        "{'north': {'token': 's3cr3t', 'parameters': 's3cr3t'}}",
        "{'north': {'token': 's3cr3t', 'direction': 'download'}}",
        "{'north': {'token': 's3cr3t'}, 'south': {'token': 's3cr3t'}}"
      })
  void aFaultyFileOfCallersIsRefusedAndNotQuoted(String json) throws IOException {
    Path callers = Files.writeString(folder.resolve("callers.json"), json.replace('\'', '"'));
    assertThat(Run.of("serve", hub, "--callers=" + callers).failsWith(ExitCode.USAGE))
        .doesNotContain("s3cr3t");
  }

  private void syncWithANewServer(String... options) throws InterruptedException {
    try (Service server = serve(Map.of(), options)) {
      Run.of("sync", laptop, urlOf(server)).succeeds();
    }
  }

  private Service serve(Map<String, String> environment, String... options) {
    return new Service(
        environment,
        Stream.concat(Stream.of("serve", hub, "--listen=127.0.0.1:0"), Stream.of(options))
            .toArray(String[]::new));
  }

  private static String urlOf(Service server) throws InterruptedException {
    return server.awaitOut("http://\\S+/");
  }
}
