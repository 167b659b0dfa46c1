package dev.tidemark.engine.internal.staging;

import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.wire.Frames;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.engine.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the batches of one feed into pieces. A row's own values say whether a piece ends with it, so
 * a change at the source alters the pieces around that row and no later ones.
 */
public final class Cutter {
  private static final int PIECES_PER_BATCH = 8;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final Set<Long> held;

  /** Takes the pieces that the receiver has. */
  public Cutter(Collection<Long> held) {
    this.held = new HashSet<>(held);
  }

  public Cut cut(Batch batch) {
    long pieceBytes = Math.max(1, Long.highestOneBit(batch.bytes()) / PIECES_PER_BATCH);
    List<Parcel.Piece> pieces = new ArrayList<>();
    Map<Long, byte[]> frames = new LinkedHashMap<>();
    for (Batch.Section section : batch.sections()) {
      List<Change> changes = section.changes();
      for (int from = 0, to = 1; to <= changes.size(); to++) {
        if (to == changes.size() || endsPiece(changes.get(to - 1), pieceBytes)) {
          byte[] content =
              Wire.encode(new Batch.Section(section.table(), changes.subList(from, to)));
          long id = Hashes.of(content);
          pieces.add(new Parcel.Piece(id, from > 0));
          if (held.add(id)) {
            frames.put(id, Frames.pack(content));
          }
          from = to;
        }
      }
    }
    return new Cut(new Parcel(pieces, batch.bytes(), batch.resumePoint(), batch.last()), frames);
  }

  private static boolean endsPiece(Change change, long pieceBytes) {
    @Nullable Object[] row = change.values().toArray();
    long hash = (Arrays.deepHashCode(row) * MIXER) >>> Integer.SIZE;
    return (hash * pieceBytes) >>> Integer.SIZE < Values.sizeOf(row);
  }

  /** A parcel, and those of its pieces that the receiver lacks, in order. */
  public record Cut(Parcel parcel, Map<Long, byte[]> frames) {}
}
