package dev.tidemark.testkit.postgres;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A PostgreSQL cluster in a temporary folder, which listens on the loopback address alone. */
final class Cluster implements AutoCloseable {
  // PostgreSQL refuses to run as root, and its packages make this account for it.
  private static final String ACCOUNT = "postgres";
  private static final boolean AS_ROOT = "root".equals(System.getProperty("user.name"));

  private static final int RESTARTS = 100;

  private final Path programs;
  private final Path folder;
  private final Path data;
  private final int port;
  private final String password = UUID.randomUUID().toString();

  private Cluster(Path programs) throws IOException {
    this.programs = programs;
    this.folder = Files.createTempDirectory("tidemark-postgres");
    this.data = folder.resolve("data");
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      this.port = free.getLocalPort();
    }
  }

  static Cluster start(Path programs, boolean durable) {
    try {
      Cluster cluster = new Cluster(programs);
      try {
        cluster.create(durable);
        cluster.launch();
      } catch (IOException | RuntimeException e) {
        cluster.close();
        throw e;
      }
      return cluster;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the URL with which a role that has the cluster's one password logs in. */
  String url(String role) {
    return "jdbc:postgresql://127.0.0.1:%s/postgres?user=%s&password=%s"
        .formatted(port, role, password);
  }

  String password() {
    return password;
  }

  private void create(boolean durable) throws IOException {
    Path passwordFile = Files.writeString(folder.resolve("password"), password);
    if (AS_ROOT) {
      var account =
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(ACCOUNT);
      Files.setOwner(folder, account);
      Files.setOwner(passwordFile, account);
    }
    // A password keeps other local users out, and unlike SCRAM, MD5 adds no time to each login.
    run(
        "initdb",
        "--username=postgres",
        "--auth=md5",
        "--pwfile=" + passwordFile,
        "--encoding=UTF8",
        "--no-locale",
        "--no-sync");
    Files.writeString(
        data.resolve("postgresql.conf"),
        """
        listen_addresses = '127.0.0.1'
        port = %s
        unix_socket_directories = ''
        max_connections = 200
        """
                .formatted(port)
            + (durable ? "" : "fsync = off\nfull_page_writes = off\n"),
        StandardOpenOption.APPEND);
  }

  private void launch() throws IOException {
    Path log = folder.resolve("server.log");
    try {
      run("pg_ctl", "--wait", "--log=" + log, "start");
    } catch (IllegalStateException e) {
      throw Files.exists(log) ? new IllegalStateException(Files.readString(log), e) : e;
    }
  }

  /** Kills the server and its sessions outright, and starts it again from its log. */
  synchronized void killAndRestart() throws IOException {
    Path lock = data.resolve("postmaster.pid");
    ProcessHandle server =
        ProcessHandle.of(Long.parseLong(Files.readAllLines(lock).getFirst())).orElseThrow();
    List<ProcessHandle> sessions = server.descendants().toList();
    server.destroyForcibly();
    sessions.forEach(ProcessHandle::destroyForcibly);
    for (int attempt = 1; ; attempt++) {
      // Until the system has reaped them, the dead still hold the lock and the shared memory.
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
      try {
        launch();
        return;
      } catch (IllegalStateException e) {
        if (attempt == RESTARTS) {
          throw e;
        }
      }
    }
  }

  private void run(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (AS_ROOT) {
      command.addAll(List.of("setpriv", "--reuid", ACCOUNT, "--regid", ACCOUNT, "--init-groups"));
    }
    command.add(programs.resolve(program).toString());
    command.add("--pgdata=" + data);
    command.addAll(List.of(arguments));
    PostgresPrograms.run(new ProcessBuilder(command).directory(folder.toFile()));
  }

  @Override
  public synchronized void close() {
    if (Files.exists(data.resolve("postmaster.pid"))) {
      run("pg_ctl", "--wait", "--mode=immediate", "stop");
    }
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
