package dev.tidemark.engine.internal.wire;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Writes and reads rows, which are nearly all of a feed's bytes. */
final class Sections {
  private static final int DELETED = 1;
  private static final int NEW_VERSION = 2;
  private static final int HAS_FAULT = 4;
  private static final int CHANGE_BYTES = 64;
  private static final int VERSION_BYTES = 160;

  private Sections() {}

  static void write(Encoder out, Batch.Section section) {
    out.count(section.table());
    out.count(section.changes().size());
    Version previous = null;
    for (Change change : section.changes()) {
      boolean newVersion = !Objects.equals(change.version(), previous);
      String fault = change.fault();
      out.count(
          (change.deleted() ? DELETED : 0)
              | (newVersion ? NEW_VERSION : 0)
              | (fault == null ? 0 : HAS_FAULT));
      if (newVersion) {
        previous = change.version();
        out.version(previous);
      }
      out.values(change.values().toArray());
      if (fault != null) {
        out.text(fault);
      }
    }
  }

  static Batch.Section read(Decoder in) {
    int table = in.integer();
    int size = in.items(CHANGE_BYTES);
    List<Change> changes = new ArrayList<>(size);
    Version version = null;
    while (changes.size() < size) {
      int form = in.integer();
      if ((form & NEW_VERSION) != 0) {
        in.spend(VERSION_BYTES);
        version = in.version();
      }
      changes.add(
          new Change(
              requireNonNull(version),
              (form & DELETED) != 0,
              Arrays.asList(in.values()),
              (form & HAS_FAULT) == 0 ? null : in.text()));
    }
    return new Batch.Section(table, changes);
  }
}
