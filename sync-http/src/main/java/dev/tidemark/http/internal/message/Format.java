package dev.tidemark.http.internal.message;

import dev.tidemark.engine.internal.wire.Wire;
import java.util.Optional;

/**
 * How messages lie in HTTP bodies. A request is the frame of a {@link Request}, and the frames that
 * its call announces. A response is a series of parts, each a tag and, but for a pulse, a frame.
 */
public final class Format {
  public static final String CONTENT_TYPE = "application/vnd.tidemark.v" + Wire.VERSION;

  /** Shows that the endpoint is still at work. */
  public static final int PULSE = 0;

  public static final int ANSWER = 1;

  /** A {@link Failure}, which ends the response. */
  public static final int FAILURE = 2;

  private Format() {}

  /** Returns whether a header names this format, whatever parameters a container has added. */
  public static boolean isNamedBy(Optional<String> contentType) {
    return contentType.map(type -> type.replaceFirst(";.*", "")).equals(Optional.of(CONTENT_TYPE));
  }
}
