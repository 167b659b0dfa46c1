package dev.tidemark.http;

import dev.tidemark.api.SyncException;

/** An endpoint does not know the caller, or does not let it do what it asked. */
public final class AccessDeniedException extends SyncException {
  private static final long serialVersionUID = 1;

  /** Creates the failure. */
  public AccessDeniedException(String message) {
    super(message, null);
  }
}
