package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.tidemark.api.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class UsageTest {
  @Test
  void listsCommandsAndExitCodesWhenGivenNothing() {
    assertThat(Run.of().exitsWith(ExitCode.USAGE).err())
        .contains("demo", "deprovision", "Exit codes");
  }

  @Test
  void everyCommandHasHelpAndTheManualNamesItWithItsOptions() throws IOException {
    check(Tidemark.parser(Shell.ofProcess()), Files.readString(Path.of("../docs/command-line.md")));
  }

  private static void check(CommandLine parent, String manual) {
    for (CommandLine command : parent.getSubcommands().values()) {
      String name = command.getCommandSpec().qualifiedName().replace("tidemark ", "");
      assertThat(Run.of((name + " --help").split(" ", -1)).succeeds().out())
          .startsWith("Usage: tidemark " + name);
      assertThat(
              Stream.concat(
                  Stream.of("`" + name),
                  command.getCommandSpec().options().stream().map(option -> option.longestName())))
          .allMatch(manual::contains, "in the manual");
      check(command, manual);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "snyc, snyc",
    "conflicts, subcommand",
    "repair jdbc:h2:mem:a jdbc:h2:mem:b, --right",
    "sync jdbc:h2:mem:a jdbc:h2:mem:b --where rep=7, TABLE.COLUMN=VALUE",
    "sync jdbc:h2:mem:a, REMOTE-URL",
    "sync jdbc:h2:mem:a shop.db, jdbc:h2:",
    "sync jdbc:h2:mem:a jdbc:h2:mem:b --timeout 30, such as 500ms",
    "sync jdbc:h2:mem:a jdbc:h2:mem:b --batch-size lots, such as 65536",
    "sync jdbc:h2:mem:a jdbc:h2:mem:b --batch-size 0, batch size",
    "sync jdbc:h2:mem:a jdbc:h2:mem:b --on-conflict mine, local-wins"
  })
  void explainsAWrongArgumentInOneLine(String arguments, String explanation) {
    assertThat(Run.of(arguments.split(" ", -1)).failsWith(ExitCode.USAGE)).contains(explanation);
  }

  @Test
  void reportsAFailureAsJsonToo() {
    JsonObject failure = Run.of("sync", "--json").json();
    assertThat(failure.get("exitCode").getAsInt()).isEqualTo(ExitCode.USAGE);
    assertThat(failure.get("error").getAsString()).contains("LOCAL-URL");
  }

  @ParameterizedTest
  @CsvSource({"500ms, PT0.5S", "30s, PT30S", "5m, PT5M", "2H, PT2H", "45d, P45D"})
  void readsDurations(String text, Duration expected) {
    assertThat(Units.duration(text)).isEqualTo(expected);
  }

  @Test
  void writesEveryKindOfValueAsValidJson() {
    Row row =
        new Row(
            List.of("a", "b", "c", "d", "e", "f"),
            Arrays.asList(
                null,
                Double.NaN,
                new byte[] {1, -1},
                new BigDecimal("1.50"),
                LocalDate.of(2024, 2, 29),
                true));
    assertThat(Json.of(row))
        .isEqualTo(
            "{\"a\":null,\"b\":\"NaN\",\"c\":\"0x01ff\",\"d\":1.50,\"e\":\"2024-02-29\",\"f\":true}");
  }
}
