package dev.tidemark.api;

import java.time.Duration;

/**
 * What a cleanup keeps.
 *
 * @param period how long a delete is remembered
 * @param keepsUnread whether older ones stay too while a member that is not retired has yet to read
 *     them
 */
public record Retention(Duration period, boolean keepsUnread) {
  /** 45 days. */
  public static final Retention DEFAULT = of(Duration.ofDays(45));

  /** Checks the period. */
  public Retention {
    InvalidSettingException.check(
        !period.isNegative(), "A retention cannot be negative: " + period + ".");
  }

  /** Remembers deletes for so long, whoever has read them. */
  public static Retention of(Duration period) {
    return new Retention(period, false);
  }

  /** Also keeps what a member has not read. One that never returns must then be retired. */
  public Retention keepingUnread() {
    return new Retention(period, true);
  }
}
