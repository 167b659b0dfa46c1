package dev.tidemark.engine.internal.staging;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Shelf;
import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.wire.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The pieces that a receiver has of one source's feed. They reach its shelf within a second, so a
 * transfer that is over sooner costs no writes, and a crash loses no more than that.
 */
public final class Spool {
  private static final long MOST_IN_MEMORY =
      Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 16);
  private static final Duration LONGEST_IN_MEMORY = Duration.ofSeconds(1);

  private final Shelf shelf;
  private final String name;
  private final Map<Long, byte[]> unsaved = new HashMap<>();
  private long unsavedBytes;
  private long unsavedSince;
  private boolean onShelf;

  public Spool(Shelf shelf, String scope, ReplicaId source) {
    this.shelf = shelf;
    this.name = "spool/" + source + "/" + scope;
  }

  /** Returns the pieces that earlier transfers have left. */
  public List<Long> saved() {
    List<Long> ids = shelf.parts(name);
    onShelf |= !ids.isEmpty();
    return ids;
  }

  public void add(long id, byte[] frame) {
    unsavedSince = unsaved.isEmpty() ? System.nanoTime() : unsavedSince;
    unsaved.put(id, frame);
    unsavedBytes += frame.length;
    saveIfDue();
  }

  /** To be called while waiting for more. */
  public void saveIfDue() {
    if (unsavedBytes > MOST_IN_MEMORY
        || System.nanoTime() - unsavedSince > LONGEST_IN_MEMORY.toNanos()) {
      save();
    }
  }

  public void save() {
    if (!unsaved.isEmpty()) {
      shelf.addAll(name, unsaved, true);
      onShelf = true;
      unsaved.clear();
      unsavedBytes = 0;
    }
  }

  /**
   * Puts a parcel's batch together.
   *
   * @throws SyncBusyException if a piece is gone, so that it must be sent again
   */
  public Batch open(Parcel parcel, Allowance allowance) {
    List<Batch.Section> sections = new ArrayList<>();
    for (Parcel.Piece piece : parcel.pieces()) {
      Batch.Section rows = read(piece.id(), allowance);
      if (piece.continues() && !sections.isEmpty()) {
        sections.getLast().changes().addAll(rows.changes());
      } else {
        sections.add(rows);
      }
    }
    return new Batch(sections, parcel.bytes(), parcel.resumePoint(), parcel.last());
  }

  private Batch.Section read(long id, Allowance allowance) {
    onShelf |= !unsaved.containsKey(id);
    byte[] frame =
        Optional.ofNullable(unsaved.get(id))
            .or(() -> shelf.get(name, id))
            .orElseThrow(() ->
                new SyncBusyException(
                    "Another sync or a cleanup has removed staged batches. Try again.", null));
    return Wire.unpack(Batch.Section.class, frame, allowance);
  }

  /** Removes all pieces. It must not be called under the replica's lock. */
  public void clear() {
    unsaved.clear();
    if (onShelf) {
      shelf.remove(name);
    }
  }
}
