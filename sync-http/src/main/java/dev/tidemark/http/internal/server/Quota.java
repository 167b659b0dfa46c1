package dev.tidemark.http.internal.server;

import dev.tidemark.api.protocol.Shelf;
import java.nio.ByteBuffer;
import java.util.List;

/** A total on the shelf, to which all processes add. */
record Quota(Shelf shelf, String name, boolean expires) {

  /** Adds as much of an amount as fits under a limit, and returns that. */
  long take(long wanted, long limit) {
    while (true) {
      List<Long> steps = shelf.parts(name);
      long last = steps.isEmpty() ? 0 : steps.getLast();
      long used = shelf.get(name, last).map(total -> ByteBuffer.wrap(total).getLong()).orElse(0L);
      long taken = Math.max(0, Math.min(wanted, limit - used));
      byte[] total = ByteBuffer.allocate(Long.BYTES).putLong(used + taken).array();
      if (taken == 0 || shelf.add(name, last + 1, total, expires)) {
        return taken;
      }
    }
  }

  void clear() {
    shelf.remove(name);
  }
}
