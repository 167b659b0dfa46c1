package dev.tidemark.http;

import dev.tidemark.postgresql.PostgresSyncProvider;
import dev.tidemark.sqlite.SqliteSyncProvider;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.postgres.PostgresDatabases;
import dev.tidemark.testkit.sqlite.SqliteDatabases;

/** The same between SQLite, which has one writer at a time, and PostgreSQL. */
class PoorLinkToPostgresTest extends PoorLinkTest {
  @Override
  DatabaseFactory hubs() {
    return new PostgresDatabases(PostgresSyncProvider::of);
  }

  @Override
  DatabaseFactory members() {
    return new SqliteDatabases(SqliteSyncProvider::of);
  }
}
