package dev.tidemark.http;

import dev.tidemark.api.Side;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.testkit.DatabaseFactory;
import dev.tidemark.testkit.contract.ProviderContract;
import dev.tidemark.testkit.h2.H2Databases;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

class HubBehindHttpContractTest extends ProviderContract {
  private Caller caller = Caller.named("member");

  // Meshes, a repair from a table that only downloads, and a copy that makes the hub start anew.
  @BeforeEach
  void trustCallersThatNeedIt(TestInfo test) {
    boolean needsTrust =
        test.getTags().contains("topologies")
            || Set.of(
                    "editInATableThatOnlyDownloadsIsADifference",
                    "copyOfTheHubSyncsWithItsOriginal")
                .contains(test.getTestMethod().orElseThrow().getName());
    caller = needsTrust ? caller.trusted() : caller;
  }

  @Override
  protected DatabaseFactory hubs() {
    return new H2Databases(H2SyncProvider::of);
  }

  @Override
  protected SyncProvider connect(SyncProvider provider, Side side) {
    return side == Side.REMOTE ? BehindHttp.of(provider, side, caller) : provider;
  }
}
