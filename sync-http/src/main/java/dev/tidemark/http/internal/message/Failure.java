package dev.tidemark.http.internal.message;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.TooManyFailuresException;
import dev.tidemark.api.protocol.IdentityTakenException;
import dev.tidemark.api.protocol.TryAgainException;
import dev.tidemark.api.protocol.ValueNeededException;
import dev.tidemark.http.AccessDeniedException;
import java.time.Duration;
import java.util.List;

/**
 * Why a call failed.
 *
 * @param texts the message, or the problems of a scope
 */
public record Failure(Kind kind, List<String> texts) {
  /** How long a caller is to leave a busy endpoint alone. */
  public static final Duration RETRY_AFTER = Duration.ofSeconds(1);

  public static Failure of(Kind kind, String text) {
    return new Failure(kind, List.of(text));
  }

  /** Returns what the caller is to throw. */
  public SyncException toException(String scope, Duration retryAfter) {
    String text = String.join(" ", texts);
    return switch (kind) {
      case MALFORMED, TOO_LARGE, FAILED -> new StoreException(text, null, false);
      case UNAVAILABLE -> new StoreException(text, null, true);
      case DENIED -> new AccessDeniedException(text);
      case OVERLOADED -> new TryAgainException(text, null, retryAfter);
      case BUSY -> new SyncBusyException(text, null, true);
      case LOCKED -> new SyncBusyException(text, null, false);
      case SCOPE -> new ScopeException(scope, texts);
      case SETTING -> new InvalidSettingException(text);
      case TOO_MANY_FAILURES -> new TooManyFailuresException(text);
      case VALUE_NEEDED -> new ValueNeededException(text);
      case IDENTITY_TAKEN -> new IdentityTakenException(text);
    };
  }

  /** The kinds of failure, each with its status if the response has not begun. */
  public enum Kind {
    MALFORMED(400),
    DENIED(403),
    TOO_LARGE(413),
    OVERLOADED(503),
    BUSY(503),
    LOCKED(503),
    UNAVAILABLE(503),
    FAILED(500),
    SCOPE(409),
    SETTING(409),
    TOO_MANY_FAILURES(409),
    VALUE_NEEDED(409),
    IDENTITY_TAKEN(409);

    private final int status;

    Kind(int status) {
      this.status = status;
    }

    public int status() {
      return status;
    }
  }
}
