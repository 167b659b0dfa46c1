package dev.tidemark.api.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The current state of one row.
 *
 * @param version its version
 * @param deleted whether the row is gone
 * @param values its values in the order of the {@link TableSelection}, or its key alone if it is
 *     gone; not copied, so never to be changed. Bytes may be {@link LargeBytes}
 * @param fault why the receiver must park it rather than apply it, or null
 */
public record Change(
    Version version, boolean deleted, List<@Nullable Object> values, @Nullable String fault) {

  /** Creates a change that has no fault. */
  public Change(Version version, boolean deleted, List<@Nullable Object> values) {
    this(version, deleted, values, null);
  }
}
