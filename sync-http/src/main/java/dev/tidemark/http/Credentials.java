package dev.tidemark.http;

import java.security.Principal;
import java.util.Optional;

/** What a request shows of who sent it. */
public interface Credentials {
  /** Returns the first value of a header, named in any letter case. */
  Optional<String> header(String name);

  /** Returns the user whom the servlet container has authenticated, or a client certificate's. */
  Optional<Principal> principal();

  /** Returns the token of an {@code Authorization: Bearer} header. */
  default Optional<String> bearerToken() {
    String scheme = "Bearer ";
    return header("Authorization")
        .filter(value -> value.regionMatches(true, 0, scheme, 0, scheme.length()))
        .map(value -> value.substring(scheme.length()).strip());
  }
}
