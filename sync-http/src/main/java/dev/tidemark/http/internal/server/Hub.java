package dev.tidemark.http.internal.server;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.Shelf;
import dev.tidemark.http.Caller;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The served database, and what an endpoint keeps of it. All of that can be read from it again. */
public final class Hub {
  private final Replica replica;
  private final Settings settings;
  private final Memory memory;
  private final Map<String, ServedScope> scopes = new LinkedHashMap<>();
  private final Owners owners;
  private final Signer signer;
  private volatile @Nullable ReplicaId identity;

  public Hub(SyncProvider provider, Settings settings) {
    this.replica = provider.replica();
    this.settings = settings;
    this.memory = new Memory(settings.limits().decodedBytes());
    this.owners = new Owners(shelf(), settings.limits().newReplicasPerDay());
    this.signer = new Signer(shelf());
    for (Scope scope : settings.scopes()) {
      scopes.put(scope.name(), new ServedScope(this, provider, scope));
    }
    scopes.values().forEach(ServedScope::start);
    for (String table : settings.tableResolvers().keySet()) {
      InvalidSettingException.check(
          settings.asMember() || scopes.values().stream().anyMatch(scope -> scope.has(table)),
          "There is a resolver for table " + table + ", which is in no scope of the endpoint.");
    }
  }

  /** Takes note of the identity, which a restore changes along with all that was read. */
  void notice(ReplicaId current) {
    if (!settings.asMember() && !current.equals(identity)) {
      signer.load();
      owners.startAnew(current);
      identity = current;
    }
  }

  public Collection<ServedScope> scopes() {
    return scopes.values();
  }

  ServedScope scope(String name, Caller caller) {
    ServedScope scope = scopes.get(name);
    if (scope == null || !(caller.scopes().isEmpty() || caller.scopes().contains(name))) {
      throw Refusal.denied(
          "The endpoint serves this caller no scope named %s. It serves %s."
              .formatted(
                  name,
                  scopes.keySet().stream()
                      .filter(each -> caller.scopes().isEmpty() || caller.scopes().contains(each))
                      .toList()));
    }
    return scope;
  }

  Replica replica() {
    return replica;
  }

  Shelf shelf() {
    return replica
        .shelf()
        .orElseThrow(() ->
            new InvalidSettingException(
                "An endpoint needs a provider that has a shelf, as those of databases do."));
  }

  public Settings settings() {
    return settings;
  }

  Memory memory() {
    return memory;
  }

  public Owners owners() {
    return owners;
  }

  Signer signer() {
    return signer;
  }
}
