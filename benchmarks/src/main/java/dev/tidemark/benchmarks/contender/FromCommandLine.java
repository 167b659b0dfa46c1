package dev.tidemark.benchmarks.contender;

import dev.tidemark.benchmarks.database.Pair;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code tidemark} command: each step starts a JVM, and a first load provisions too. */
final class FromCommandLine implements Contender {
  private static final int ROWS_DIFFER = 5;
  private static final Pattern USER = Pattern.compile("[?&;]user=([^&;]*)");
  private static final Pattern PASSWORD = Pattern.compile("[&;]password=([^&;]*)");

  @Override
  public String name() {
    return "tidemark-cli";
  }

  @Override
  public Role role() {
    return Role.COMMAND_LINE;
  }

  @Override
  public Link connect(Pair pair) {
    return new Link() {
      @Override
      public void track() {}

      @Override
      public void load() throws Exception {
        sync(Changes.NONE);
      }

      @Override
      public void sync(Changes changes) throws Exception {
        run(0, "sync", pair.memberUrl(), pair.hubUrl(), "--quiet");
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
    };
  }

  /** Runs a command. A password goes by the environment, which takes a user option with it. */
  private static void run(int exit, String... words) throws IOException, InterruptedException {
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
      arguments.add(password.replaceAll(""));
    }
    arguments.addAll(users);
    new Jvm(List.of(), dev.tidemark.cli.Tidemark.class, secrets).run(arguments, exit, line -> {});
  }
}
