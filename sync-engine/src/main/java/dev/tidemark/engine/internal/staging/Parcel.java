package dev.tidemark.engine.internal.staging;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch whose rows travel as pieces, each named by a hash of its content.
 *
 * <p>After a break the source reads its feed afresh, and leaves out the pieces that the receiver
 * has. What is applied is thus always one feed from one snapshot, whatever was written meanwhile.
 */
public record Parcel(List<Piece> pieces, long bytes, @Nullable String resumePoint, boolean last) {
  /**
   * Some rows of one section.
   *
   * @param continues whether they belong to the section of the piece before
   */
  public record Piece(long id, boolean continues) {}
}
