package dev.tidemark.interop.faults;

import dev.tidemark.api.SyncProvider;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.postgresql.PostgresSyncProvider;
import dev.tidemark.sqlite.SqliteSyncProvider;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.h2.H2Databases;
import dev.tidemark.testkit.postgres.PostgresDatabases;
import dev.tidemark.testkit.sqlite.SqliteDatabases;
import javax.sql.DataSource;

/** The databases that can be broken at will, since the tests start them. */
enum Kind {
  H2,
  SQLITE,
  POSTGRES;

  DatabaseFactory databases() {
    return switch (this) {
      case H2 -> new H2Databases(this::provider);
      case SQLITE -> new SqliteDatabases(this::provider);
      case POSTGRES -> new PostgresDatabases(this::provider);
    };
  }

  SyncProvider provider(DataSource dataSource) {
    return switch (this) {
      case H2 -> H2SyncProvider.of(dataSource);
      case SQLITE -> SqliteSyncProvider.of(dataSource);
      case POSTGRES -> PostgresSyncProvider.of(dataSource);
    };
  }
}
