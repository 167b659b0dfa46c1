package dev.tidemark.h2.internal;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.h2.engine.Database;
import org.h2.engine.IsolationLevel;
import org.h2.engine.SessionLocal;
import org.h2.table.Table;

/** The pending logs of one database, until its catalog next changes. */
record Logs(long catalogVersion, List<Table> tables) {
  // Weak values too, since a table refers to its database.
  private static final Map<Database, WeakReference<Logs>> KNOWN =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** Runs no statement, so a thousand logs cost little. */
  static String[] thatHoldRows(SessionLocal session) {
    boolean present = session.getIsolationLevel() == IsolationLevel.READ_COMMITTED;
    List<String> names = new ArrayList<>();
    for (Table log : of(session).tables) {
      // The count is of the present, and a snapshot may see entries that have been sealed since.
      if (present
          ? log.getRowCountApproximation(session) > 0
          : log.getScanIndex(session).find(session, null, null, false).next()) {
        names.add(log.getName());
      }
    }
    return names.toArray(String[]::new);
  }

  private static Logs of(SessionLocal session) {
    Database database = session.getDatabase();
    long version = database.getModificationMetaId();
    WeakReference<Logs> known = KNOWN.get(database);
    Logs logs = known == null ? null : known.get();
    if (logs == null || logs.catalogVersion != version) {
      logs =
          new Logs(
              version,
              database.getSchema(CaptureTrigger.SCHEMA).getAllTablesAndViews(session).stream()
                  .filter(table -> table.getName().startsWith("LOG_"))
                  .toList());
      KNOWN.put(database, new WeakReference<>(logs));
    }
    return logs;
  }
}
