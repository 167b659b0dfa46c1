package dev.tidemark.http.internal.server;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.TooManyFailuresException;
import dev.tidemark.api.protocol.IdentityTakenException;
import dev.tidemark.api.protocol.ValueNeededException;
import dev.tidemark.engine.internal.codec.LogText;
import dev.tidemark.engine.internal.wire.DamagedDataException;
import dev.tidemark.http.internal.message.Failure;
import dev.tidemark.http.internal.message.Failure.Kind;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says what a caller is told of a failure. A database's own words may quote anybody's rows. */
public final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger("dev.tidemark.http");

  private Failures() {}

  /**
   * @param hearsOfRows whether the caller may be given the example of a row that failed
   * @param host is given the failures that the caller is not
   */
  static Failure describe(
      RuntimeException failure, boolean hearsOfRows, Consumer<RuntimeException> host) {
    String text = String.valueOf(failure.getMessage());
    return switch (failure) {
      case Refusal refusal -> Failure.of(refusal.kind(), text);
      case DamagedDataException _ -> Failure.of(Kind.MALFORMED, text);
      case ScopeException scope -> new Failure(Kind.SCOPE, scope.problems());
      case SyncBusyException busy -> Failure.of(busy.isTransient() ? Kind.BUSY : Kind.LOCKED, text);
      case InvalidSettingException _ -> Failure.of(Kind.SETTING, text);
      case ValueNeededException _ -> Failure.of(Kind.VALUE_NEEDED, text);
      case IdentityTakenException _ -> Failure.of(Kind.IDENTITY_TAKEN, text);
      case TooManyFailuresException _ when hearsOfRows -> Failure.of(Kind.TOO_MANY_FAILURES, text);
      default -> withoutItsCause(failure, text, host);
    };
  }

  private static Failure withoutItsCause(
      RuntimeException failure, String text, Consumer<RuntimeException> host) {
    host.accept(failure);
    String remedy = " The endpoint's host has been told the cause.";
    if (failure instanceof TooManyFailuresException) {
      return Failure.of(Kind.TOO_MANY_FAILURES, upTo(". ", text) + "." + remedy);
    }
    boolean mayPass = failure instanceof SyncException known && known.isTransient();
    return Failure.of(mayPass ? Kind.UNAVAILABLE : Kind.FAILED, summary(failure) + "." + remedy);
  }

  public static void log(RuntimeException failure) {
    StackTraceElement[] stack = failure.getStackTrace();
    LOG.warn(
        "{} ({}, at {}). SyncEndpoint.Builder.onFailure gives the whole exception.",
        LogText.of(summary(failure)),
        failure.getCause() instanceof SQLException sql
            ? "SQLSTATE " + sql.getSQLState() + ", error " + sql.getErrorCode()
            : failure.getClass().getName(),
        stack.length == 0 ? "an unknown place" : stack[0]);
  }

  // The engine says what it could not do, and after a colon what the database made of it.
  private static String summary(RuntimeException failure) {
    return failure instanceof StoreException
        ? "The endpoint failed. " + upTo(": ", String.valueOf(failure.getMessage()))
        : "The endpoint could not serve a call";
  }

  private static String upTo(String end, String text) {
    return text.contains(end) ? text.substring(0, text.indexOf(end)) : text;
  }
}
