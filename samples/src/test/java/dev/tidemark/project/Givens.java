package dev.tidemark.project;

import dev.tidemark.api.ParkedRow;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.http.Authenticator;
import dev.tidemark.http.HttpSyncProvider;
import dev.tidemark.testkit.DatabaseFactory;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.util.Optional;
import javax.sql.DataSource;

/** What an example in the manual may use without declaring it. */
abstract class Givens {
  SyncProvider hub;
  SyncProvider laptop;
  SyncProvider provider;
  SyncProvider paris;
  SyncProvider oslo;
  SyncProvider tokyo;
  SyncProvider frankfurt;
  SyncProvider archive;

  SyncOrchestrator orchestrator;
  Scope scope;
  Scope sales;
  Scope field;
  DataSource dataSource;
  String user;
  String password;
  String token;
  MeterRegistry registry;
  ParkedRow row;
  DatabaseFactory h2;
  DatabaseFactory postgres;
  HttpSyncProvider remote;
  Authenticator reps;
  Path folder;
  Path snapshots;
  long firstSeed;
  long id;
  Accounts accounts;

  interface Accounts {
    Optional<Account> find(String token);
  }

  record Account(String id, int repId) {}
}
