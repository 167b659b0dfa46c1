package dev.tidemark.interop.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts a {@link Node} again and again. An archive of its classes makes that quick. */
final class NodeProcess implements AutoCloseable {
  private static final int TOKENS_OF_A_LAUNCH = 1 << 18;
  private static final AtomicInteger LAUNCHES = new AtomicInteger();

  private final String classPath;
  private final Path archive;
  private final List<String> arguments;
  private final Queue<Write> attempts = new ConcurrentLinkedQueue<>();
  private BlockingQueue<String> lines;
  private volatile String lastLine = "";
  private CompletableFuture<String> ready;
  private Process process;
  private Thread reader;

  NodeProcess(String classPath, Path folder, Kind kind, String url, String hub) {
    this.classPath = classPath;
    this.archive = folder.resolve(kind + ".jsa");
    this.arguments = List.of(kind.name(), url, hub);
  }

  void start() throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add(
        (Files.exists(archive) ? "-XX:SharedArchiveFile=" : "-XX:ArchiveClassesAtExit=") + archive);
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    // SQLite's driver unpacks a library, which a killed process leaves behind.
    command.addAll(List.of("-Xlog:disable", "-Djava.io.tmpdir=" + archive.getParent()));
    command.addAll(List.of("-Dorg.slf4j.simpleLogger.defaultLogLevel=off", "-cp", classPath));
    command.add(Node.class.getName());
    command.add(String.valueOf(LAUNCHES.incrementAndGet() * TOKENS_OF_A_LAUNCH));
    command.addAll(arguments);
    Process started = new ProcessBuilder(command).redirectErrorStream(true).start();
    BlockingQueue<String> its = new LinkedBlockingQueue<>();
    CompletableFuture<String> itsStart = new CompletableFuture<>();
    reader =
        new Thread(() ->
            started
                .inputReader(UTF_8)
                .lines()
                .forEach(line -> {
                  if (line.equals(Node.STARTED)) {
                    itsStart.complete(line);
                  }
                  if (line.startsWith(Node.WRITING)) {
                    attempts.add(Write.parse(line.substring(Node.WRITING.length())));
                  } else {
                    lastLine = line;
                    its.add(line);
                  }
                }));
    reader.setDaemon(true);
    reader.start();
    process = started;
    lines = its;
    ready = itsStart;
  }

  void awaitStart() {
    assertThat(ready)
        .as(() -> "the start of a node that said " + lines)
        .succeedsWithin(2, TimeUnit.MINUTES);
  }

  /** Forgets what it has said so far. */
  void skip() {
    lines.removeIf(line -> line.startsWith("sync") || line.startsWith(Node.FAILED));
  }

  void await(String wanted) throws InterruptedException {
    Set<String> others = new LinkedHashSet<>();
    long giveUp = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    for (String line = ""; !wanted.equals(line); line = lines.poll(1, TimeUnit.SECONDS)) {
      others.add(line);
      assertThat(System.nanoTime() < giveUp && (line != null || process.isAlive()))
          .as(() -> arguments.getFirst() + " has not said " + wanted + ", but " + others)
          .isTrue();
    }
  }

  /** Returns the writes that it was about to commit, in all its launches and in their order. */
  List<Write> attempts() {
    return List.copyOf(attempts);
  }

  boolean isSyncing() {
    return lastLine.equals(Node.SYNCING);
  }

  void kill() throws InterruptedException {
    assertThat(process.isAlive()).as(() -> "it died by itself: " + lines).isTrue();
    process.toHandle().destroyForcibly();
    process.waitFor();
    reader.join();
  }

  /** Lets it exit, which writes the archive. */
  void stop() throws IOException, InterruptedException {
    process.getOutputStream().close();
    process.waitFor();
  }

  @Override
  public void close() {
    if (process != null) {
      process.toHandle().destroyForcibly();
      process.onExit().join();
    }
  }
}
