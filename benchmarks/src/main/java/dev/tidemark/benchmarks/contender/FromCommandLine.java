package dev.tidemark.benchmarks.contender;

import dev.tidemark.benchmarks.database.Pair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The {@code tidemark} command: each step starts a JVM.
 *
 * @param starter returns what runs the command with some arguments
 */
record FromCommandLine(String name, Function<List<String>, ProcessBuilder> starter)
    implements Contender {
  private static final Path SCRIPT = Path.of("samples", "target", "tidemark");
  private static final int ROWS_PARKED = 3;
  private static final int ROWS_DIFFER = 5;
  // The class that counts round trips is not in the command's jar.
  private static final Pattern COUNTER = Pattern.compile("[&;]socketFactory[^&;]*");
  private static final Pattern USER = Pattern.compile("[?&;]user=([^&;]*)");
  private static final Pattern PASSWORD = Pattern.compile("[&;]password=([^&;]*)");

  /** Returns the command under plain {@code java}, and under its script where that is built. */
  static List<Contender> all() {
    Jvm jvm = new Jvm(List.of(), dev.tidemark.cli.Tidemark.class, Map.of());
    Contender plain = new FromCommandLine("tidemark-cli", jvm::builder);
    return Files.isExecutable(SCRIPT)
        ? List.of(plain, new FromCommandLine("tidemark-script", FromCommandLine::script))
        : List.of(plain);
  }

  private static ProcessBuilder script(List<String> arguments) {
    return new ProcessBuilder(
        Stream.concat(Stream.of(SCRIPT.toString()), arguments.stream()).toList());
  }

  @Override
  public Role role() {
    return Role.COMMAND_LINE;
  }

  @Override
  public Link connect(Pair pair) {
    return new Link() {
      @Override
      public void track() throws Exception {
        run(0, filtered("provision", pair.hubUrl()));
        run(0, "provision", pair.memberUrl());
      }

      @Override
      public void load() throws Exception {
        sync(Changes.NONE);
      }

      @Override
      public void sync(Changes changes) throws Exception {
        run(0, filtered("sync", pair.memberUrl(), pair.hubUrl(), "--quiet"));
      }

      @Override
      public void syncPastBadRows(Changes good) throws Exception {
        run(ROWS_PARKED, "sync", pair.memberUrl(), pair.hubUrl(), "--quiet");
      }

      @Override
      public Step cleanup(Changes deletes) {
        return () -> run(0, "cleanup", pair.hubUrl(), "--retention=0s");
      }

      @Override
      public void verify(Changes differing) throws Exception {
        run(ROWS_DIFFER, "verify", pair.memberUrl(), pair.hubUrl());
      }

      @Override
      public Step snapshot(Path folder) throws Exception {
        run(0, "snapshot", "write", pair.hubUrl(), folder.toString());
        return () -> run(0, "snapshot", "fill", pair.memberUrl(), folder.toString());
      }

      @Override
      public void close() {}

      private String[] filtered(String... words) {
        Stream<String> conditions =
            pair.tables().stream()
                .filter(_ -> pair.filtered())
                .map(
                    table -> "--where=%s.%s=true".formatted(table.name(), table.filtered().name()));
        return Stream.concat(Stream.of(words), conditions).toArray(String[]::new);
      }
    };
  }

  /** Runs a command. A password goes by the environment, which takes a user option with it. */
  private void run(int exit, String... words) throws IOException, InterruptedException {
    Map<String, String> secrets = new HashMap<>();
    List<String> arguments = new ArrayList<>();
    List<String> users = new ArrayList<>();
    long urls = Stream.of(words).filter(word -> word.startsWith("jdbc:")).count();
    Iterator<String> sides = (urls == 1 ? List.of("") : List.of("local-", "remote-")).iterator();
    for (String word : words) {
      Matcher user = USER.matcher(word);
      Matcher password = PASSWORD.matcher(word);
      if (user.find() && password.find()) {
        String side = sides.next();
        users.add("--" + side + "user=" + user.group(1));
        secrets.put(
            "TIDEMARK_" + side.toUpperCase(Locale.ROOT).replace('-', '_') + "PASSWORD",
            password.group(1));
      }
      arguments.add(COUNTER.matcher(password.replaceAll("")).replaceAll(""));
    }
    arguments.addAll(users);
    ProcessBuilder command = starter.apply(arguments);
    command.environment().putAll(secrets);
    Jvm.run(command, exit, _ -> {});
  }
}
