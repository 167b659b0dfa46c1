package dev.tidemark.api.protocol;

import dev.tidemark.api.SyncException;

/**
 * A receiver lacks a value that was sent as {@link Unchanged}, or a source cannot tell which rows
 * of a slice the receiver holds. The pass is repeated with whole rows and held keys.
 */
public final class ValueNeededException extends SyncException {
  private static final long serialVersionUID = 1;

  /** Creates the failure. */
  public ValueNeededException(String message) {
    super(message, null);
  }
}
