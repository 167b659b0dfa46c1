package dev.tidemark.h2;

import dev.tidemark.h2.internal.Routines;
import java.sql.SQLException;
import java.util.Collections;
import org.h2.api.ErrorCode;

/** The functions of {@link Routines}, as SQL knows them. */
enum Routine {
  CATALOG_STAMP("catalogStamp", 0),
  FILLED_LOGS("filledLogs", 0),
  FLUSH("flush", 0),
  LIMIT_WAITS("limitWaits", 1),
  MUTE("mute", 1),
  OVERWRITE("overwrite", 0),
  BLOCKS_OTHERS("blocksOthers", 0),
  AWAIT_WRITERS("awaitWriters", 2),
  ESTIMATE_ROWS("estimateRows", 2),
  STORED_BYTES("storedBytes", 2),
  MOVE_COUNTER("moveCounter", 5);

  private final String method;
  private final int parameters;

  Routine(String method, int parameters) {
    this.method = method;
    this.parameters = parameters;
  }

  /** Returns whether a call failed because the database is not provisioned. */
  static boolean isMissing(SQLException error) {
    return error.getErrorCode() == ErrorCode.SCHEMA_NOT_FOUND_1
        || error.getErrorCode() == ErrorCode.FUNCTION_NOT_FOUND_1;
  }

  String qualifiedName() {
    return "\"" + H2Ddl.SCHEMA + "\".\"" + name() + "\"";
  }

  String create() {
    return "create alias if not exists %s for '%s.%s'"
        .formatted(qualifiedName(), Routines.class.getName(), method);
  }

  String call() {
    return "select "
        + qualifiedName()
        + "("
        + String.join(", ", Collections.nCopies(parameters, "?"))
        + ")";
  }
}
