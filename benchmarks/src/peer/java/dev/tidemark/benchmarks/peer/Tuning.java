package dev.tidemark.benchmarks.peer;

import dev.tidemark.benchmarks.database.Pair;
import dev.tidemark.benchmarks.database.Postgres;
import dev.tidemark.benchmarks.shape.Shape;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** The settings and the configuration rows under which SymmetricDS was found fastest. */
final class Tuning {
  static final String HUB = "hub";
  static final String MEMBER = "member";

  private static final List<String> JOBS =
      List.of(
          "routing",
          "pull",
          "push",
          "purge.outgoing",
          "purge.incoming",
          "heartbeat",
          "synctriggers",
          "sync.config",
          "stat.flush",
          "watchdog",
          "stage.management",
          "initial.load.extract");

  private Tuning() {}

  static Properties properties(String node, Pair pair, boolean twoWay, Path folder)
      throws IOException {
    boolean isHub = node.equals(HUB);
    boolean onPostgres = pair.product() instanceof Postgres;
    String url = isHub ? pair.hubUrl() : pair.memberUrl();
    Properties properties = new Properties();
    properties.load(
        new StringReader(
            """
            check.software.updates=false
            send.usage.stats=false
            jmx.http.console.for.embedded.webserver.enabled=false
            transport.type=internal
            # One route and one pull carry everything, so nothing need look a second time.
            transport.max.bytes.to.sync=100000000000
            initial.load.transport.max.bytes.to.sync=100000000000
            pull.immediate.if.data.found=false
            push.immediate.if.data.found=false
            routing.peek.ahead.window.after.max.size=20000
            db.jdbc.streaming.results.fetch.size=1000
            db.jdbc.bulk.execute.batch.size=1000
            db.user=
            db.password=
            """));
    JOBS.forEach(job -> properties.setProperty("start." + job + ".job", "false"));
    properties.setProperty("engine.name", node);
    properties.setProperty("group.id", node);
    properties.setProperty("external.id", node);
    properties.setProperty("sync.url", "file:/" + node);
    properties.setProperty("registration.url", isHub ? "" : "file:/" + HUB);
    properties.setProperty("java.io.tmpdir", folder.toString());
    properties.setProperty("db.driver", onPostgres ? "org.postgresql.Driver" : "org.h2.Driver");
    properties.setProperty("db.url", url);
    properties.setProperty(
        "db.connection.properties", onPostgres ? "reWriteBatchedInserts=true" : "");
    properties.setProperty("dataloader.apply.changes.only", String.valueOf(!onPostgres));
    properties.setProperty("trigger.create.before.initial.load.enabled", String.valueOf(isHub));
    properties.setProperty("conflict.default.pk.with.fallback", String.valueOf(!twoWay));
    return properties;
  }

  /** Returns the statements that configure a fresh hub. */
  static List<String> configuration(boolean twoWay) {
    List<String> statements = new ArrayList<>();
    statements.add("INSERT INTO sym_node_group (node_group_id) VALUES ('member')");
    statements.add(
        """
        INSERT INTO sym_node_group_link (source_node_group_id, target_node_group_id, data_event_action)
        VALUES ('hub', 'member', 'W'), ('member', 'hub', 'P')\
        """);
    statements.add(
        """
        UPDATE sym_channel
        SET max_batch_size = 10000, max_batch_to_send = 100000, max_data_to_route = 100000000
        WHERE channel_id IN ('default', 'reload')\
        """);
    // Changes keep the default loader, since the bulk one would echo them back.
    statements.add("UPDATE sym_channel SET data_loader_type = 'bulk' WHERE channel_id = 'reload'");
    statements.add(
        """
        INSERT INTO sym_trigger (trigger_id, source_table_name, channel_id, use_capture_old_data, create_time, last_update_time)
        VALUES ('rows', '%s', 'default', %d, CURRENT_TIMESTAMP, CURRENT_TIMESTAMP)\
        """
            .formatted(Shape.TABLE, twoWay ? 1 : 0));
    statements.addAll(route(HUB, MEMBER));
    if (twoWay) {
      statements.addAll(route(MEMBER, HUB));
    }
    return statements;
  }

  private static List<String> route(String from, String to) {
    return List.of(
        """
        INSERT INTO sym_router (router_id, source_node_group_id, target_node_group_id, router_type, create_time, last_update_time)
        VALUES ('%s', '%1$s', '%s', 'default', CURRENT_TIMESTAMP, CURRENT_TIMESTAMP)\
        """
            .formatted(from, to),
        """
        INSERT INTO sym_trigger_router (trigger_id, router_id, initial_load_order, create_time, last_update_time)
        VALUES ('rows', '%s', 1, CURRENT_TIMESTAMP, CURRENT_TIMESTAMP)\
        """
            .formatted(from));
  }
}
