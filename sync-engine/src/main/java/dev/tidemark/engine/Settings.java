package dev.tidemark.engine;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.Cancellation;
import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncListener;
import dev.tidemark.api.SyncProgress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An orchestrator's settings. Changed only while a copy is being made. */
final class Settings {
  final Map<String, ConflictResolver> tableResolvers = new LinkedHashMap<>();
  ConflictResolver resolver = ConflictResolver.remoteWins();
  SyncDirection direction = SyncDirection.BOTH;
  ApplyMode applyMode = ApplyMode.ATOMIC;
  long batchBytes = 2 << 20;
  int failureLimit = 1000;
  int retries = 10;
  boolean addsColumns = true;
  @Nullable Duration timeout;
  Consumer<SyncProgress> progress = event -> {};
  SyncListener listener = new SyncListener() {};
  Cancellation cancellation = new Cancellation();

  Settings() {}

  Settings(Settings other) {
    tableResolvers.putAll(other.tableResolvers);
    resolver = other.resolver;
    direction = other.direction;
    applyMode = other.applyMode;
    batchBytes = other.batchBytes;
    failureLimit = other.failureLimit;
    retries = other.retries;
    addsColumns = other.addsColumns;
    timeout = other.timeout;
    progress = other.progress;
    listener = other.listener;
    cancellation = other.cancellation;
  }
}
