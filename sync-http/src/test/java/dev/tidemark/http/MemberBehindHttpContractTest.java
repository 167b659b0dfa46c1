package dev.tidemark.http;

import dev.tidemark.api.Side;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.contract.ProviderContract;
import dev.tidemark.testkit.h2.H2Databases;
import org.junit.jupiter.api.Tag;

@Tag("long")
class MemberBehindHttpContractTest extends ProviderContract {
  @Override
  protected DatabaseFactory hubs() {
    return new H2Databases(H2SyncProvider::of);
  }

  @Override
  protected SyncProvider connect(SyncProvider provider, Side side) {
    return side == Side.LOCAL ? BehindHttp.of(provider, side, Caller.named("hub")) : provider;
  }
}
