package dev.tidemark.project;

import dev.tidemark.api.ParkedRow;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import javax.sql.DataSource;

/** What an example in the manual may use without declaring it. */
abstract class Givens {
  SyncProvider hub;
  SyncProvider laptop;
  SyncProvider provider;
  SyncOrchestrator orchestrator;
  Scope scope;
  Scope sales;
  Scope field;
  DataSource dataSource;
  String user;
  String password;
  String token;
  ParkedRow row;
  long id;
}
