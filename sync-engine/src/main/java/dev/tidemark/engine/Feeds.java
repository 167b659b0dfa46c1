package dev.tidemark.engine;

import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import java.util.function.ObjIntConsumer;

/** Reads feeds that no replica is to apply. */
final class Feeds {
  private Feeds() {}

  /** Visits each change, with the position of its table. */
  static void forEach(ChangeFeed feed, Deadline deadline, ObjIntConsumer<Change> visitor) {
    for (boolean more = true; more; ) {
      deadline.check();
      Batch batch = feed.next();
      for (Batch.Section section : batch.sections()) {
        section.changes().forEach(change -> visitor.accept(change, section.table()));
      }
      more = !batch.last();
    }
  }
}
