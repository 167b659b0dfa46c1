package dev.tidemark.http;

import static dev.tidemark.http.Tampering.invoke;
import static dev.tidemark.http.Tampering.proxy;

import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.Scope;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.DigestRequest;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.protocol.Terms;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Puts a provider of the contract suite behind a socket, and plays the endpoint's host. The suite
 * makes up scopes and resolvers as it goes, so each scope gets an endpoint of its own, with the
 * resolvers of the sync at hand. DDL on a hub and upkeep are the host's, and stay in the process.
 */
final class BehindHttp {
  private static final String TOKEN = "contract";

  private final SyncProvider provider;
  private final Side side;
  private final Caller caller;
  private final Map<List<Object>, Served> byDefinition = new HashMap<>();
  private final Map<String, Served> byName = new HashMap<>();
  private final Map<String, ConflictResolver> resolvers = new ConcurrentHashMap<>();
  private volatile Served latest;

  private BehindHttp(SyncProvider provider, Side side, Caller caller) {
    this.provider = provider;
    this.side = side;
    this.caller = caller;
  }

  static SyncProvider of(SyncProvider provider, Side side, Caller caller) {
    BehindHttp host = new BehindHttp(provider, side, caller);
    Replica replica = proxy(Replica.class, host::route);
    return proxy(
        SyncProvider.class,
        (self, method, args) ->
            switch (method.getName()) {
              case "replica" -> replica;
              case "equals" -> System.identityHashCode(self) == System.identityHashCode(args[0]);
              case "close" -> host.close();
              default -> invoke(provider, method, args);
            });
  }

  private Object route(Object self, Method method, Object[] args) throws Throwable {
    Scope scope = args == null ? null : scopeIn(args[0]);
    String name = method.getName();
    boolean greets = name.equals("greet") || name.equals("state");
    boolean hostsPart =
        side == Side.REMOTE
            && (name.equals("check")
                || name.equals("prepare")
                || (greets && provider.replica().state(scope, null).mark() == null));
    Served served = hostsPart ? null : find(scope, greets);

    if (served == null) {
      return invoke(provider.replica(), method, args);
    }
    if (args != null && args[0] instanceof ApplyRequest request) {
      request
          .tables()
          .forEach(table -> resolvers.put(table.selection().table().toString(), table.resolver()));
    }
    Object answer = invoke(served.client.replica(), method, args);
    if (answer instanceof Terms terms) {
      // With the tables that only the member has, which the host is to create.
      return new Terms(scope, served.equals(exactly(scope)) ? terms.withheld() : Set.of());
    }
    if (name.equals("acknowledge")) {
      served.client.knowledge(scope); // Carries it over, since tests look at the other side next.
    }
    return greets && side == Side.REMOTE ? acceptingAdditions((ReplicaState) answer) : answer;
  }

  private static Scope scopeIn(Object argument) {
    return argument instanceof ReadRequest read
        ? read.scope()
        : argument instanceof ApplyRequest apply
            ? apply.scope()
            : argument instanceof DigestRequest digest
                ? digest.scope()
                : argument instanceof Scope scope ? scope : null;
  }

  private synchronized Served find(Scope scope, boolean greets) {
    if (!greets) {
      return scope == null
          ? latest
          : byDefinition.getOrDefault(definitionOf(scope), byName.get(scope.name()));
    }
    latest = byDefinition.computeIfAbsent(definitionOf(scope), _ -> new Served(scope));
    byName.put(scope.name(), latest);
    long revision = provider.replica().state(scope, null).schema().revision();
    if (latest.published != revision) {
      latest.published = revision;
      latest.endpoint.publishSchema();
    }
    return latest;
  }

  private synchronized Served exactly(Scope scope) {
    return byDefinition.get(definitionOf(scope));
  }

  private static List<Object> definitionOf(Scope scope) {
    return List.of(
        scope.name(), scope.includesAllTables(), scope.tables(), scope.parameters().keySet());
  }

  /** Has the plan name what the hub lacks, for the host to create. */
  private static ReplicaState acceptingAdditions(ReplicaState state) {
    ScopeSchema schema = state.schema();
    return new ReplicaState(
        new ScopeSchema(
            ~schema.revision(),
            schema.product(),
            schema.nameCase(),
            schema.tables(),
            schema.listed(),
            schema.problems(),
            schema.shares(),
            schema.unknownExclusions(),
            schema.dropped(),
            true,
            schema.slice()),
        state.mark(),
        state.tables(),
        state.peerMark(),
        state.resumePoint());
  }

  private synchronized Object close() {
    for (Served served : byDefinition.values()) {
      served.client.close();
      served.server.close();
    }
    return null;
  }

  private final class Served {
    final SyncEndpoint endpoint;
    final SyncServer server;
    final SyncProvider client;
    long published;

    Served(Scope scope) {
      SyncEndpoint.Builder builder =
          SyncEndpoint.builder(provider)
              .authenticator(Authenticator.bearerTokens(Map.of(TOKEN, caller)))
              .callersChoose(scope.parameters().keySet().toArray(String[]::new))
              .limits(EndpointLimits.DEFAULT.withFailedRows(Integer.MAX_VALUE))
              .conflictResolver(conflict -> resolvers.get(conflict.table()).resolve(conflict));
      // The local side is given its own form of a scope, and that form turns back by the same call.
      endpoint =
          (side == Side.LOCAL
                  ? builder.asMember().scope(scope.forLocalSide())
                  : builder.scope(scope))
              .build();
      server =
          SyncServer.start(endpoint, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      client = HttpSyncProvider.builder(server.uri()).bearerToken(TOKEN).build();
    }
  }
}
