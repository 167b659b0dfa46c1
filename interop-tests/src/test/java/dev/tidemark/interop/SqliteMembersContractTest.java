package dev.tidemark.interop;

import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.contract.ProviderContract;
import org.junit.jupiter.api.Tag;

/** The pairing that most installations have: a server as the hub, and a file on each device. */
@Tag("long")
class SqliteMembersContractTest extends ProviderContract {
  @Override
  protected DatabaseFactory hubs() {
    return Product.POSTGRES.databases();
  }

  @Override
  protected DatabaseFactory members() {
    return Product.SQLITE.databases();
  }
}
