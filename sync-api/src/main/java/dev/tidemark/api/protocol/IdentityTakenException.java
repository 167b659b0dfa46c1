package dev.tidemark.api.protocol;

import dev.tidemark.api.SyncException;

/**
 * An endpoint knows a replica's identity from another source, and cannot tell that this is the
 * replica itself. It takes a new identity and greets again.
 */
public final class IdentityTakenException extends SyncException {
  private static final long serialVersionUID = 1;

  /** Creates the failure. */
  public IdentityTakenException(String message) {
    super(message, null);
  }
}
