package dev.tidemark.http.internal.server;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.SyncBusyException;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.engine.internal.codec.LogText;
import dev.tidemark.http.Caller;
import dev.tidemark.http.internal.Parameters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One scope of an endpoint, which follows the catalog as far as the host has published it. */
public final class ServedScope {
  private static final Logger LOG = LoggerFactory.getLogger("dev.tidemark.http");
  private static final Duration RECHECK = Duration.ofSeconds(1);
  private static final int ATTEMPTS = 3;

  private final Hub hub;
  private final SyncProvider provider;
  private final Scope declared;
  private final Map<String, String> tableByParameter;
  private final Watch watch;
  private volatile @Nullable View view;
  private volatile @Nullable Mark lastSeen;
  private volatile long checkedAt;
  private List<String> heldBack = List.of();

  ServedScope(Hub hub, SyncProvider provider, Scope scope) {
    this.hub = hub;
    this.provider = provider;
    this.declared = hub.settings().asMember() ? scope.forLocalSide() : scope;
    this.watch =
        new Watch(() -> state(Map.of(), null).state(), hub.settings().limits().longPolls());
    this.tableByParameter = Parameters.tablesIn(declared);
  }

  synchronized void start() {
    hub.replica().state(declared, null); // So that the identity is read afresh.
    if (!hub.settings().asMember()
        && (hub.replica().identity().isEmpty()
            || Publication.latest(hub.shelf(), declared).isEmpty())) {
      publish();
    }
    hub.replica().identity().ifPresent(hub::notice);
    try {
      state(Map.of(), null);
    } catch (ScopeException e) {
      // Callers are refused, but the host needs an endpoint to publish with.
      if (heldBack.isEmpty()) {
        throw e;
      }
    }
  }

  /** Returns whether a name finds one of the scope's tables, published or not. */
  boolean has(String table) {
    ScopeSchema found = hub.replica().state(declared, null).schema();
    return new View(declared, declared, found, hub.settings()).has(table);
  }

  public synchronized void publish() {
    if (!hub.settings().asMember()) {
      if (hub.replica().state(declared, null).mark() == null) {
        provider.provision(declared);
      }
      Publication.of(hub.replica().state(declared, null).schema()).store(hub.shelf(), declared);
    }
    refresh(view);
  }

  /**
   * Returns the values that hold for a caller: its own, or those that it may choose, or the
   * scope's.
   */
  Map<String, Object> parametersFor(Caller caller, Map<String, List<Object>> asked) {
    Map<String, Object> values = new HashMap<>(declared.parameters());
    for (String name : tableByParameter.keySet()) {
      boolean mayChoose = hub.settings().choices().contains(name);
      List<Object> chosen = mayChoose ? asked.get(name) : null;
      if (caller.parameters().containsKey(name)) {
        values.put(name, caller.parameters().get(name));
      } else if (chosen != null) {
        values.put(name, chosen.size() == 1 ? chosen.getFirst() : chosen);
      } else if (!values.containsKey(name)) {
        String remedy =
            mayChoose
                ? "Give it one with Scope.withParameter."
                : "The endpoint decides it: its authenticator gives it by Caller.withParameter,"
                    + " or its builder leaves it to callers by callersChoose.";
        throw new ScopeException(
            declared.name(),
            List.of(
                "Parameter %s of table %s has no value. %s"
                    .formatted(name, tableByParameter.get(name), remedy)));
      }
    }
    return values;
  }

  /** Returns the hub's state, with the view in which it was read. */
  Seen state(Map<String, Object> values, @Nullable ReplicaId peer) {
    View current = view();
    if (current.holdsBack && System.nanoTime() - checkedAt > RECHECK.toNanos()) {
      current = refresh(current); // Another process may have published it.
    }
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      ReplicaState state = hub.replica().state(with(current.scope, values), peer);
      Mark mark = state.mark();
      if (state.schema().revision() == current.revision
          && (mark != null || hub.settings().asMember())) {
        lastSeen = mark;
        Optional.ofNullable(mark).map(Mark::replica).ifPresent(hub::notice);
        return new Seen(current, state);
      }
      current = refresh(current);
    }
    throw new SyncBusyException("The served tables keep changing. Try again.", null);
  }

  static Scope with(Scope scope, Map<String, Object> values) {
    return new Scope(scope.name(), scope.includesAllTables(), scope.tables(), values);
  }

  private synchronized View refresh(@Nullable View stale) {
    View current = view;
    if (current != null && !current.equals(stale)) {
      return current;
    }
    Scope scope = hub.settings().asMember() ? declared : published();
    ScopeSchema schema = hub.replica().state(scope, null).schema();
    boolean same =
        current != null && current.revision == schema.revision() && current.scope.equals(scope);
    View next = same ? requireNonNull(current) : new View(declared, scope, schema, hub.settings());
    view = next;
    checkedAt = System.nanoTime();
    return next;
  }

  /** Returns the published part of the scope, with triggers that fit its tables as they are now. */
  private Scope published() {
    Replica replica = hub.replica();
    ScopeSchema found = replica.state(declared, null).schema();
    Publication publication =
        replica
            .identity()
            .flatMap(provisioned -> Publication.latest(hub.shelf(), declared))
            .orElseThrow(() ->
                new ScopeException(
                    declared.name(),
                    List.of("The hub has been deprovisioned. Call the endpoint's publishSchema.")));
    List<String> added = publication.addedIn(found);
    if (!added.isEmpty() && !added.equals(heldBack)) {
      LOG.warn(
          "Scope {} is served without {}, added since. To serve them, call the endpoint's publishSchema.",
          LogText.of(declared.name()),
          LogText.of(added));
    }
    heldBack = added;
    List<String> renames = publication.possibleRenamesIn(found);
    if (!renames.isEmpty()) {
      throw new ScopeException(declared.name(), renames);
    }
    publication.forgetDropped(hub.shelf(), declared, found);
    Scope scope = publication.narrow(declared, found);
    if (replica.state(scope, null).mark() == null) {
      List<String> problems = new ArrayList<>(replica.check(scope, Additions.NONE));
      if (!problems.isEmpty()) {
        if (!scope.equals(declared)) {
          problems.add("The endpoint holds back what has been added, until its publishSchema.");
        }
        throw new ScopeException(declared.name(), problems);
      }
      replica.prepare(scope, Additions.NONE, Deadline.NONE);
    }
    return scope;
  }

  public Scope publishedScope() {
    return reread().scope;
  }

  View reread() {
    return refresh(view);
  }

  View view() {
    View current = view;
    return current != null ? current : refresh(null);
  }

  /** Returns whether the hub has reached a tick, under its present identity. */
  boolean hasReached(Dot dot) {
    Predicate<@Nullable Mark> reaches =
        mark -> mark != null && mark.replica().equals(dot.replica()) && mark.tick() >= dot.tick();
    return reaches.test(lastSeen) || reaches.test(state(Map.of(), null).state().mark());
  }

  Watch watch() {
    return watch;
  }

  record Seen(View view, ReplicaState state) {}
}
