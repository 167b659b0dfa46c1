package dev.tidemark.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.engine.internal.hash.Hashes;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Tells who is calling. It runs for every request, before the body is read and on many threads at
 * once. If it throws, the call fails as one that is worth repeating.
 */
@FunctionalInterface
public interface Authenticator {
  /** Returns the caller, or empty to refuse the request. */
  Optional<Caller> authenticate(Credentials credentials);

  /**
   * Admits whoever has one shared token. They are all one caller, named {@code bearer}, and so are
   * not protected from each other.
   */
  static Authenticator bearerToken(String token) {
    return bearerTokens(Map.of(token, Caller.named("bearer")));
  }

  /** Admits the holder of each token as its caller. */
  static Authenticator bearerTokens(Map<String, Caller> callers) {
    // By their hashes, so that the time of a look-up tells nothing of a token.
    Function<String, String> hash =
        token -> HexFormat.of().formatHex(Hashes.sha256().digest(token.getBytes(UTF_8)));
    Map<String, Caller> byHash = new HashMap<>();
    callers.forEach((token, caller) -> byHash.put(hash.apply(Tokens.checked(token)), caller));
    return credentials -> credentials.bearerToken().map(hash).map(byHash::get);
  }

  /** Admits everybody, as one caller named {@code anonymous}. */
  static Authenticator anonymous() {
    return credentials -> Optional.of(Caller.named("anonymous"));
  }
}
