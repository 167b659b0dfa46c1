package dev.tidemark.http;

import static java.util.stream.Collectors.toMap;

import dev.tidemark.api.ConflictLog;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.TryAgainException;
import dev.tidemark.http.internal.client.HttpReplica;
import dev.tidemark.http.internal.client.Line;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The database behind a {@link SyncEndpoint}. It is thread-safe and meant to be long-lived, since
 * it remembers what the endpoint need not tell it again.
 *
 * <p>It only syncs. Cleanup, the conflict log and all other upkeep are for the endpoint's host, and
 * throw an {@link InvalidSettingException} here.
 */
public final class HttpSyncProvider implements SyncProvider {
  private final HttpReplica replica;

  private HttpSyncProvider(Line line) {
    this.replica = new HttpReplica(line);
  }

  /** Starts a provider for the endpoint at an {@code https} or {@code http} URI. */
  public static Builder builder(URI endpoint) {
    return new Builder(endpoint);
  }

  /** Checks that the endpoint serves the scope to this caller. A hub has provisioned it already. */
  @Override
  public void provision(Scope scope) {
    List<String> problems = state(scope).schema().problems();
    if (!problems.isEmpty()) {
      throw new ScopeException(scope.name(), problems);
    }
    replica.prepare(scope, Additions.NONE, Deadline.NONE);
  }

  @Override
  public Knowledge knowledge(Scope scope) {
    return state(scope).knowledge();
  }

  private ReplicaState state(Scope scope) {
    try {
      return replica.state(scope, null);
    } catch (TryAgainException e) {
      throw e.forHost();
    }
  }

  /**
   * Copies a file that the endpoint serves beside a scope, and returns false if there is none.
   *
   * @throws IOException if the stream does
   * @see SyncEndpoint.Builder#files
   */
  public boolean fetch(Scope scope, String file, OutputStream to, Deadline deadline)
      throws IOException {
    return replica.fetch(scope, file, to, deadline);
  }

  @Override
  public void afterRestore() {
    throw forTheHost("afterRestore");
  }

  @Override
  public ConflictLog conflictLog() {
    throw forTheHost("conflictLog");
  }

  private static InvalidSettingException forTheHost(String call) {
    return new InvalidSettingException(
        "An endpoint does not offer "
            + call
            + ". Its host can call it on the database's provider.");
  }

  @Override
  public Replica replica() {
    return replica;
  }

  /** Tells the endpoint what has been read, if it has not been told yet. */
  @Override
  public void close() {
    replica.close();
  }

  /** Collects the credentials and the way to an endpoint. */
  public static final class Builder {
    private static final Pattern LOOPBACK =
        Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[(::1|(0:){7}1)]");

    private final URI uri;
    private final Map<String, Supplier<String>> headers = new LinkedHashMap<>();
    private @Nullable HttpClient client;
    private Duration stallTimeout = Duration.ofSeconds(60);
    private boolean allowsPlainText;

    private Builder(URI uri) {
      InvalidSettingException.check(
          uri.getHost() != null && String.valueOf(uri.getScheme()).matches("(?i)https?"),
          "An endpoint's URI must start with https:// or http://, and name a host.");
      InvalidSettingException.check(
          uri.getUserInfo() == null,
          "An endpoint's URI cannot hold a user or password. Use bearerToken or header.");
      this.uri = uri;
    }

    /** Sends a bearer token. */
    public Builder bearerToken(String token) {
      String checked = Tokens.checked(token);
      return bearerToken(() -> checked);
    }

    /** Sends the token that a supplier gives, which is asked before each request. */
    public Builder bearerToken(Supplier<String> token) {
      return header("Authorization", () -> "Bearer " + Tokens.checked(token.get()));
    }

    /** Sends a header for the endpoint's {@link Authenticator} or a gateway, as a credential. */
    public Builder header(String name, Supplier<String> value) {
      headers.put(name, value);
      return this;
    }

    /** Trusts the certificates that a context does, and shows its own if asked for one. */
    public Builder sslContext(SSLContext tls) {
      return httpClient(Shared.builder().sslContext(tls).build());
    }

    /** Uses the host's client, for a proxy or other settings. It must not follow redirects. */
    public Builder httpClient(HttpClient client) {
      InvalidSettingException.check(
          client.followRedirects() == HttpClient.Redirect.NEVER,
          "The HTTP client follows redirects, which could take credentials and rows elsewhere.");
      this.client = client;
      return this;
    }

    /**
     * Counts the link as broken once nothing has moved for this long: 60 s by default. An endpoint
     * that is at work shows it about every 2 s.
     */
    public Builder stallTimeout(Duration timeout) {
      InvalidSettingException.check(
          timeout.compareTo(Duration.ZERO) > 0,
          "A time-out must be positive, not " + timeout + ".");
      this.stallTimeout = timeout;
      return this;
    }

    /** Lets credentials go by plain HTTP to another machine, where the network encrypts them. */
    public Builder allowPlainText() {
      allowsPlainText = true;
      return this;
    }

    /** Returns the provider. It does not call the endpoint yet. */
    public HttpSyncProvider build() {
      // By its spelling: what a name resolves to now, it need not when a request is made.
      InvalidSettingException.check(
          headers.isEmpty()
              || allowsPlainText
              || uri.getScheme().equalsIgnoreCase("https")
              || LOOPBACK.matcher(uri.getHost()).matches(),
          "Credentials would go to "
              + uri.getHost()
              + " in clear text. Use https, or call"
              + " allowPlainText if the network itself is encrypted.");
      Map<String, Supplier<String>> given = Map.copyOf(headers);
      return new HttpSyncProvider(
          new Line(
              client == null ? Shared.CLIENT : client,
              uri,
              () ->
                  given.entrySet().stream()
                      .collect(toMap(Map.Entry::getKey, each -> each.getValue().get())),
              stallTimeout));
    }
  }

  /** A client has threads and cannot be closed, so providers share one. */
  private static final class Shared {
    static final HttpClient CLIENT = builder().build();

    static HttpClient.Builder builder() {
      return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    }
  }
}
