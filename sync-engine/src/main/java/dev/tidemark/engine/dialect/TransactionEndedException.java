package dev.tidemark.engine.dialect;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;

/** A refusal of rows took the whole transaction with it. The sync can start again. */
public final class TransactionEndedException extends SQLTransientConnectionException {
  private static final long serialVersionUID = 1;

  private final SQLException refusal;

  /** Takes the error that the database gave. */
  public TransactionEndedException(SQLException refusal) {
    super("An error ended the whole transaction: " + refusal.getMessage(), refusal);
    this.refusal = refusal;
  }

  SQLException refusal() {
    return refusal;
  }
}
