package dev.tidemark.http;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.http.internal.server.Dispatcher;
import dev.tidemark.http.internal.server.Exchange;
import dev.tidemark.http.internal.server.Failures;
import dev.tidemark.http.internal.server.Hub;
import dev.tidemark.http.internal.server.ServedScope;
import dev.tidemark.http.internal.server.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Serves scopes of a hub to {@link HttpSyncProvider}s. Run it in a {@link SyncServer} or a {@link
 * SyncServlet}. It is thread-safe and keeps no sessions, so several processes can serve one
 * database.
 *
 * <pre>{@code
 * SyncEndpoint endpoint =
 *     SyncEndpoint.builder(hub).scope(sales).authenticator(Authenticator.bearerToken(token)).build();
 * }</pre>
 */
public final class SyncEndpoint {
  private final Hub hub;
  private final Dispatcher dispatcher;

  private SyncEndpoint(Hub hub) {
    this.hub = hub;
    this.dispatcher = new Dispatcher(hub);
  }

  /** Starts an endpoint for a provider, which stays the host's to close. */
  public static Builder builder(SyncProvider hub) {
    return new Builder(hub);
  }

  /**
   * Serves the tables and columns that have been added since a scope was first served, or since the
   * last call. It is stored in the database, and so holds for every process and after a restart.
   */
  public void publishSchema() {
    hub.scopes().forEach(ServedScope::publish);
  }

  /**
   * Returns a scope without what is held back until {@link #publishSchema}, to write snapshots of.
   */
  public Scope publishedScope(String name) {
    return hub.scopes().stream()
        .map(ServedScope::publishedScope)
        .filter(scope -> scope.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new InvalidSettingException("The endpoint has no scope " + name + "."));
  }

  /**
   * Gives a replica to a caller: one that is to call under another name, or that has so far synced
   * without this endpoint. Other processes follow within a minute.
   */
  public void assign(ReplicaId replica, String caller) {
    hub.owners().assign(replica, caller);
  }

  void handle(Exchange exchange) throws IOException {
    dispatcher.handle(exchange);
  }

  Duration stallTimeout() {
    return hub.settings().limits().stallTimeout();
  }

  /** Collects an endpoint's scopes, policies and limits. */
  public static final class Builder {
    private final SyncProvider provider;
    private final Map<String, Scope> scopes = new LinkedHashMap<>();
    private final Set<String> choices = new HashSet<>();
    private final Map<String, ConflictResolver> tableResolvers = new HashMap<>();
    private final Map<String, BiFunction<Caller, Scope, Path>> folders = new HashMap<>();
    private @Nullable Authenticator authenticator;
    private ConflictResolver resolver = ConflictResolver.remoteWins();
    private EndpointLimits limits = EndpointLimits.DEFAULT;
    private Consumer<RuntimeException> failureListener = Failures::log;
    private boolean asMember;

    private Builder(SyncProvider provider) {
      this.provider = provider;
    }

    /** Serves a scope under its name. Its tables, columns, filters and directions bind callers. */
    public Builder scope(Scope scope) {
      InvalidSettingException.check(
          scopes.putIfAbsent(scope.name(), scope) == null,
          "The endpoint has a scope named " + scope.name() + " already.");
      return this;
    }

    /** Sets who may call. There is no default. */
    public Builder authenticator(Authenticator authenticator) {
      this.authenticator = authenticator;
      return this;
    }

    /**
     * Takes these parameters of the filters from the scope that a caller syncs, unless its {@link
     * Caller} has them. It can then ask for any rows that they select.
     */
    public Builder callersChoose(String... parameters) {
      choices.addAll(List.of(parameters));
      return this;
    }

    /** Settles the conflicts of uploads. The hub is the remote side, and wins by default. */
    public Builder conflictResolver(ConflictResolver resolver) {
      this.resolver = resolver;
      return this;
    }

    /** Settles one table's conflicts with this resolver. The table is named as in a scope. */
    public Builder conflictResolver(String table, ConflictResolver resolver) {
      tableResolvers.put(table, resolver);
      return this;
    }

    /** Sets the limits, in place of {@link EndpointLimits#DEFAULT}. */
    public Builder limits(EndpointLimits limits) {
      this.limits = limits;
      return this;
    }

    /**
     * Hands a listener the failures whose text callers are not given, since it may quote rows. By
     * default they are logged, without that text.
     */
    public Builder onFailure(Consumer<RuntimeException> listener) {
      this.failureListener = listener;
      return this;
    }

    /**
     * Lets the callers that may download a scope fetch the snapshot in a folder, unless it holds
     * more than they are served. The function is given the scope with the caller's parameters.
     */
    public Builder files(String scope, BiFunction<Caller, Scope, Path> folder) {
      folders.put(scope, folder);
      return this;
    }

    /**
     * Serves a member to its hub, which passes the {@link HttpSyncProvider} as the local side. The
     * caller is then in charge: it creates tables and columns, by SQL of its own, and says which
     * rows are to be held.
     */
    public Builder asMember() {
      asMember = true;
      return this;
    }

    /**
     * Returns the endpoint, having provisioned a hub's scopes.
     *
     * @throws ScopeException if a scope cannot be synced
     */
    public SyncEndpoint build() {
      InvalidSettingException.check(
          !scopes.isEmpty(), "An endpoint needs a scope. Give it one with scope(...).");
      InvalidSettingException.check(
          authenticator != null,
          "An endpoint needs an authenticator, such as Authenticator.bearerToken(token). To admit"
              + " everybody, say so with Authenticator.anonymous().");
      InvalidSettingException.check(
          scopes.keySet().containsAll(folders.keySet()),
          "Files are served for "
              + folders.keySet()
              + ", but the scopes are "
              + scopes.keySet()
              + ".");
      Settings settings =
          new Settings(
              List.copyOf(scopes.values()),
              requireNonNull(authenticator),
              Set.copyOf(choices),
              resolver,
              Map.copyOf(tableResolvers),
              Map.copyOf(folders),
              limits,
              failureListener,
              asMember);
      return new SyncEndpoint(new Hub(provider, settings));
    }
  }
}
