package dev.tidemark.http.internal.server;

import dev.tidemark.api.SyncException;
import dev.tidemark.http.internal.message.Failure;

/** A failure in words that the caller may have. */
final class Refusal extends SyncException {
  private static final long serialVersionUID = 1;

  private final Failure.Kind kind;

  private Refusal(Failure.Kind kind, String message) {
    super(message, null);
    this.kind = kind;
  }

  static Refusal denied(String message) {
    return new Refusal(Failure.Kind.DENIED, message);
  }

  static Refusal overloaded(String cause) {
    return new Refusal(Failure.Kind.OVERLOADED, "The endpoint is busy: " + cause + ". Try again.");
  }

  static Refusal tooLarge(String what, long limit, String remedy) {
    return new Refusal(
        Failure.Kind.TOO_LARGE,
        "%s more than the endpoint's limit of %d bytes. %s, or raise its EndpointLimits."
            .formatted(what, limit, remedy));
  }

  /** Throws unless a request is as a client would have made it. */
  static void unlessSound(boolean sound, String fault) {
    if (!sound) {
      throw new Refusal(Failure.Kind.MALFORMED, "The request is malformed: " + fault + ".");
    }
  }

  Failure.Kind kind() {
    return kind;
  }
}
