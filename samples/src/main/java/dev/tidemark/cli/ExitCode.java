package dev.tidemark.cli;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.SyncTimeoutException;
import picocli.CommandLine.ParameterException;

/** What the process tells the script that ran it. */
final class ExitCode {
  static final int OK = 0;
  static final int FAILED = 1;
  static final int USAGE = 2;
  static final int PARKED = 3;
  static final int TRY_AGAIN = 4;
  static final int DIFFERENT = 5;
  static final int INTERRUPTED = 130;

  private ExitCode() {}

  static int withParkedRows(long parkedRows) {
    return parkedRows > 0 ? PARKED : OK;
  }

  static int of(Exception failure) {
    if (failure instanceof SyncCancelledException) {
      return INTERRUPTED;
    }
    if (failure instanceof InvalidSettingException || failure instanceof ParameterException) {
      return USAGE;
    }
    boolean passing =
        failure instanceof SyncTimeoutException
            || (failure instanceof SyncException sync && sync.isTransient());
    return passing ? TRY_AGAIN : FAILED;
  }
}
