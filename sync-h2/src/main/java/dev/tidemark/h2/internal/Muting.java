package dev.tidemark.h2.internal;

import org.h2.engine.SessionLocal;
import org.h2.value.ValueUuid;

/**
 * The flag that keeps a sync's writes out of one log. H2's variables outlive a rollback, so it
 * names its transaction too, and can never hide a write that the host makes on that connection.
 */
final class Muting {
  private static final String VARIABLE = "TIDEMARK_MUTED";

  private Muting() {}

  static void set(SessionLocal session, int id) {
    session.setVariable(VARIABLE, ValueUuid.get(session.getTransaction().getSequenceNum(), id));
  }

  static boolean covers(SessionLocal session, int id) {
    return session.getVariable(VARIABLE) instanceof ValueUuid flag
        && flag.getLow() == id
        && flag.getHigh() == session.getTransaction().getSequenceNum();
  }
}
