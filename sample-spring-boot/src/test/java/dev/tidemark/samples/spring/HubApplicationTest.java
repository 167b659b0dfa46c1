package dev.tidemark.samples.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.h2.H2SyncProvider;
import dev.tidemark.http.AccessDeniedException;
import dev.tidemark.http.HttpSyncProvider;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@SpringBootTest(
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = {"hub.token=test-token", "logging.level.root=warn", "spring.main.banner-mode=off"})
class HubApplicationTest {
  private static final String LAPTOP = "jdbc:h2:mem:laptop";

  @AutoClose private final SyncProvider laptop = H2SyncProvider.open(LAPTOP);
  private final JdbcTemplate atLaptop = new JdbcTemplate(new DriverManagerDataSource(LAPTOP));
  @Autowired private JdbcTemplate atHub;
  @Autowired private MeterRegistry registry;
  @LocalServerPort private int port;

  @Test
  void aMemberSyncsBothWaysAndShowsInTheMetrics() {
    atHub.update("INSERT INTO note VALUES (RANDOM_UUID(), 'from the hub')");
    sync("test-token");
    atLaptop.update("INSERT INTO note VALUES (RANDOM_UUID(), 'from the laptop')");
    sync("test-token");

    String notes = "SELECT body FROM note ORDER BY body";
    assertThat(atHub.queryForList(notes, String.class))
        .containsExactly("from the hub", "from the laptop")
        .isEqualTo(atLaptop.queryForList(notes, String.class));
    assertThat(registry.get("tidemark.replica.members").gauge().value()).isEqualTo(1);
  }

  @Test
  void anotherTokenIsRefused() {
    assertThatThrownBy(() -> sync("another")).isInstanceOf(AccessDeniedException.class);
  }

  private void sync(String token) {
    URI endpoint = URI.create("http://127.0.0.1:" + port + "/sync");
    try (SyncProvider hub = HttpSyncProvider.builder(endpoint).bearerToken(token).build()) {
      SyncOrchestrator.between(laptop, hub).synchronize(Scope.allTables("notes"));
    }
  }
}
