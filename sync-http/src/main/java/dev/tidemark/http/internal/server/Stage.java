package dev.tidemark.http.internal.server;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.engine.internal.staging.Spool;
import java.util.List;
import java.util.stream.IntStream;

/** The pieces of one replica's atomic upload, kept in the hub's database until it is whole. */
final class Stage {
  private final Visit visit;
  private final Spool spool;
  private final Quota size;

  Stage(Visit visit, ReplicaId source) {
    visit.requireOwn(source);
    String scope = visit.request().scope();
    if (visit.view().tables().stream().noneMatch(table -> visit.may(SyncDirection.UPLOAD, table))) {
      throw Refusal.denied("The caller may not upload in scope " + scope + ".");
    }
    this.visit = visit;
    this.spool = new Spool(visit.hub().shelf(), scope, source);
    this.size = new Quota(visit.hub().shelf(), "staged/" + source + "/" + scope, true);
  }

  Spool spool() {
    return spool;
  }

  void add(List<Long> pieces) {
    List<byte[]> frames = pieces.stream().map(id -> visit.body().nextFrame()).toList();
    long bytes = frames.stream().mapToLong(frame -> frame.length).sum();
    long limit = visit.hub().settings().limits().stagedBytes();
    if (size.take(bytes, limit) < bytes) {
      clear();
      throw Refusal.tooLarge("An atomic upload has", limit, "Sync with ApplyMode.BATCHED");
    }
    IntStream.range(0, pieces.size()).forEach(i -> spool.add(pieces.get(i), frames.get(i)));
    spool.save();
  }

  void clear() {
    spool.saved();
    spool.clear();
    size.clear();
  }
}
