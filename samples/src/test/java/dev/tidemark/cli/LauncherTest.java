package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the script on a {@code java} that reports its arguments, since tests run before packaging.
 */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The script needs a POSIX shell.")
class LauncherTest {
  private static final String JAVA =
      """
      #!/bin/sh
      for word; do
        case $word in
          -XX:AOTCacheOutput=*) echo trained >>"$JAVA_HOME/log"; cp "$JAVA_HOME/next" "${word#*=}"; exit;;
          -XX:AOTCache=*) echo "using $(cat "${word#*=}")";;
          -*) ;;
          *) echo "${word##*/}";;
        esac
      done
      exit 3
      """;

  private Path home;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    home = Files.createDirectories(folder.resolve("with space/bin")).getParent();
    Files.setPosixFilePermissions(
        Files.writeString(home.resolve("bin/java"), JAVA),
        PosixFilePermissions.fromString("rwx------"));
    Files.copy(Path.of("src/main/sh/tidemark"), home.resolve("tidemark"), COPY_ATTRIBUTES);
    Files.createFile(home.resolve("tidemark.jar"));
  }

  @Test
  void theFirstRunMakesACacheThatLaterOnesUse() throws Exception {
    Files.writeString(home.resolve("next"), "first");

    assertThat(launch()).containsExactly("using first", "tidemark.jar", "two words");
    assertThat(launch()).containsExactly("using first", "tidemark.jar", "two words");
    assertThat(home.resolve("log")).hasContent("trained");
  }

  @Test
  void anotherJarOrJavaGetsAnotherCache() throws Exception {
    Files.writeString(home.resolve("next"), "first");
    launch();

    Files.writeString(home.resolve("next"), "second");
    Files.setLastModifiedTime(home.resolve("tidemark.jar"), FileTime.fromMillis(86_400_000));
    assertThat(launch()).startsWith("using second");

    Files.writeString(home.resolve("next"), "third");
    Files.writeString(home.resolve("bin/java"), JAVA + "# newer");
    assertThat(launch()).startsWith("using third");
  }

  @Test
  void aCacheThatCannotBeMadeIsDoneWithout() throws Exception {
    assertThat(launch()).containsExactly("tidemark.jar", "two words");
    assertThat(launch()).containsExactly("tidemark.jar", "two words");
    assertThat(home.resolve("log")).hasContent("trained");
  }

  private List<String> launch() throws IOException, InterruptedException {
    ProcessBuilder script = new ProcessBuilder(home.resolve("tidemark").toString(), "two words");
    script.environment().put("JAVA_HOME", home.toString());
    Process process = script.redirectErrorStream(true).start();
    List<String> output = process.inputReader(UTF_8).readAllLines();
    assertThat(process.waitFor()).isEqualTo(3);
    return output;
  }
}
