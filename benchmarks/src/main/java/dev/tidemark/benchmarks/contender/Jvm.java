package dev.tidemark.benchmarks.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A JVM on this one's class path.
 *
 * @param secrets its environment, which unlike its arguments no list of processes shows
 */
public record Jvm(List<String> options, Class<?> main, Map<String, String> secrets) {
  /** Runs it to its end, and shows each line of its output to a listener as it comes. */
  public void run(List<String> arguments, int expectedExit, Consumer<String> listener)
      throws IOException, InterruptedException {
    run(builder(arguments), expectedExit, listener);
  }

  /** Does the same with a JVM that another program starts. */
  static void run(ProcessBuilder starter, int expectedExit, Consumer<String> listener)
      throws IOException, InterruptedException {
    Process process = starter.redirectErrorStream(true).start();
    StringBuilder output = new StringBuilder();
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        listener.accept(line);
        output.append(line).append('\n');
      }
    }
    if (process.waitFor() != expectedExit) {
      throw new IllegalStateException("The new JVM failed: " + output);
    }
  }

  /** Returns what starts it. */
  public ProcessBuilder builder(List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(secrets);
    return builder;
  }
}
