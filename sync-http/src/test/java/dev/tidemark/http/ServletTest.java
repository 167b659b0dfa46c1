package dev.tidemark.http;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Side;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.SyncOutlook;
import java.net.URI;
import java.time.Duration;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServletTest extends Scene {
  @ParameterizedTest(name = "with async support: {0}")
  @ValueSource(booleans = {true, false})
  void syncsAndWaitsForChangesInJetty(boolean async) throws Exception {
    hub.execute(ITEM);
    insertItems(hub, 1, 500);
    ServletHolder servlet = new ServletHolder(new SyncServlet(endpoint(ALL).build()));
    servlet.setAsyncSupported(async);
    ServletContextHandler context = new ServletContextHandler("/shop");
    context.addServlet(servlet, "/sync");
    Server jetty = new Server(ANY_PORT);
    jetty.setHandler(context);
    jetty.start();
    closeLater(jetty::stop);
    URI uri = jetty.getURI().resolve("/shop/sync");
    SyncOrchestrator orchestrator = calling(uri, "a", member).withBatchBytes(20_000);

    assertThat(orchestrator.synchronize(ALL).downloadedRows()).isEqualTo(500);
    insertItems(member, 501, 1000);
    assertThat(orchestrator.synchronize(ALL).uploadedRows()).isEqualTo(500);
    SyncOutlook outlook = orchestrator.outlook(ALL);
    assertThat(outlook.awaitChanges(Side.REMOTE, Duration.ofMillis(100))).isFalse();
    hub.execute("UPDATE item SET v = v || '!'");
    assertThat(outlook.awaitChanges(Side.REMOTE, Duration.ofSeconds(20))).isTrue();
    assertThat(orchestrator.synchronize(ALL).downloadedRows()).isEqualTo(1000);

    assertThatReplicas(hub, member).haveEqualRows("item");
    assertThatThrownBy(() -> HttpSyncProvider.builder(uri).build().knowledge(ALL))
        .isInstanceOf(AccessDeniedException.class);
  }
}
