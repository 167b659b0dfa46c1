package dev.tidemark.engine.internal.wire;

import dev.tidemark.api.SyncException;
import org.jspecify.annotations.Nullable;

/** Bytes are not what an encoder wrote. */
public final class DamagedDataException extends SyncException {
  private static final long serialVersionUID = 1;

  /** Takes a phrase such as "its checksum is wrong", which holds none of the data. */
  public DamagedDataException(String fault, @Nullable Throwable cause) {
    super("A message is damaged: " + fault + ".", cause);
  }
}
