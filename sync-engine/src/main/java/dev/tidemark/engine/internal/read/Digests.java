package dev.tidemark.engine.internal.read;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Digest;
import dev.tidemark.api.protocol.DigestRequest;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.engine.internal.hash.Buckets;
import dev.tidemark.engine.internal.store.Database;
import dev.tidemark.engine.internal.store.KnownSchema;
import java.util.List;

/** Hashes the rows that a feed of whole tables would send. */
public final class Digests {
  private static final long PAGE_BYTES = 2 << 20;
  private static final ReplicaId NOBODY = new ReplicaId(0);

  private Digests() {}

  /**
   * Reading seals first. A row whose insert was pending would otherwise pass for a baseline row,
   * and could then be deleted without a trace.
   */
  public static List<Digest> of(Database database, DigestRequest request, Deadline deadline) {
    List<ReadRequest.Table> tables =
        request.tables().stream()
            .map(table ->
                new ReadRequest.Table(
                    table.selection(),
                    ReadRequest.Wanted.EVERY_ROW,
                    0,
                    Knowledge.EMPTY,
                    null,
                    null))
            .toList();
    KnownSchema known = database.schema();
    List<Buckets.Sums> sums =
        request.tables().stream()
            .map(table ->
                new Buckets.Sums(
                    known.table(table.selection().table()).schema().primaryKey().size(),
                    table.comparedAs()))
            .toList();
    try (JdbcFeed feed =
        JdbcFeed.open(
            database,
            new ReadRequest(request.scope(), NOBODY, tables, null, PAGE_BYTES, true, false),
            deadline)) {
      feed.forEach((item, table) -> {
        if (!request.baselineOnly() || item.version() == null) {
          sums.get(table).add(item.change().values());
        }
      });
    }
    return sums.stream().map(Buckets.Sums::digest).toList();
  }
}
