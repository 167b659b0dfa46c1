package dev.tidemark.sqlite.internal;

import dev.tidemark.engine.dialect.Capture;

/** The names of Tidemark's own objects, which share one prefix. */
final class TrackingNames {
  static final String PREFIX = "_tidemark_";

  /** Holds a capture's id while a sync writes its table, and never at a commit. */
  static final String MUTED = PREFIX + "muted";

  /** Holds the id of each capture whose log has entries. */
  static final String MARKED = PREFIX + "marked";

  /** Holds, for each capture, what was so when its triggers were made. See {@link Captured}. */
  static final String CAPTURED = PREFIX + "captured";

  private TrackingNames() {}

  static boolean isTracking(String name) {
    return name.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  static String of(Capture capture, String role) {
    return PREFIX + capture.label() + "_" + role;
  }
}
