package dev.tidemark.h2.internal;

import dev.tidemark.engine.dialect.Capture;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.h2.api.Trigger;
import org.h2.engine.SessionLocal;
import org.jspecify.annotations.Nullable;

/**
 * Appends the keys of changed rows to the pending log. It adds to the log through H2's table API,
 * which is several times quicker than a statement and needs no grant for the writer.
 */
public final class CaptureTrigger implements Trigger {
  public static final String SCHEMA = "TIDEMARK";
  public static final String PREFIX = "TIDEMARK_";
  private static final Pattern OWN_NAME = Pattern.compile(PREFIX + "[A-Z0-9]*_\\d+$");

  private String schemaName = "";
  private String triggerName = "";
  private volatile @Nullable CaptureTarget target;

  @Override
  public void init(
      Connection connection,
      String schema,
      String trigger,
      String table,
      boolean before,
      int type) {
    // While a column is added, H2 makes the trigger again on a copy of the table, under a name with
    // the copy's in front, and renames both afterwards.
    schemaName = schema;
    triggerName = OWN_NAME.matcher(trigger).results().findFirst().orElseThrow().group();
  }

  @Override
  public void fire(
      Connection connection, @Nullable Object @Nullable [] old, @Nullable Object @Nullable [] row)
      throws SQLException {
    SessionLocal session = Routines.session(connection);
    CaptureTarget known = target;
    if (known == null || known.isStale(session)) {
      known = new CaptureTarget(session, schemaName, triggerName);
      target = known;
    }
    if (known.isMuted(session)) {
      return;
    }
    if (old != null && row != null && known.hasSameKey(old, row)) {
      if (known.differs(old, row)) {
        known.append(session, Capture.UPDATE, System.currentTimeMillis(), old);
      } else if (known.differsInAddedColumns(old, row)) {
        known.append(session, Capture.UPDATE, Capture.FILLED, old);
      }
      return;
    }
    if (old != null) {
      known.append(session, Capture.DELETE, System.currentTimeMillis(), old);
    }
    if (row != null) {
      known.append(session, Capture.INSERT, System.currentTimeMillis(), row);
    }
  }
}
