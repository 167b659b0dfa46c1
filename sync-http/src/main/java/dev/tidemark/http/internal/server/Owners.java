package dev.tidemark.http.internal.server;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Shelf;
import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.Caller;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Whose each replica is. It goes to the first caller that brings it, as its own or as one that it
 * relays, unless the hub has heard of it by another way.
 */
public final class Owners {
  private static final String OWNER = "owner/";
  private static final String BROUGHT = "replicas/";

  private final Shelf shelf;
  private final int mostPerDay;
  private final Cache<ReplicaId, Owner> known =
      Caffeine.newBuilder()
          .maximumSize(100_000)
          .expireAfterWrite(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .build();

  Owners(Shelf shelf, int mostPerDay) {
    this.shelf = shelf;
    this.mostPerDay = mostPerDay;
  }

  /** Forgets what was read, and records an identity as the hub's. */
  void startAnew(ReplicaId hub) {
    known.invalidateAll();
    if (find(hub).isEmpty()) {
      add(hub, new Owner(Tie.HUB, ""));
    }
  }

  public void assign(ReplicaId replica, String caller) {
    shelf.remove(OWNER + replica);
    known.invalidate(replica);
    add(replica, new Owner(Tie.DIRECT, caller));
  }

  /** Returns the replica's owner, which is the claimant if it had none and is new to the hub. */
  Optional<Owner> claim(ReplicaId replica, Owner claimant, BooleanSupplier isNewToHub) {
    Optional<Owner> owner = find(replica);
    if (owner.isPresent() || !isNewToHub.getAsBoolean()) {
      // Another process may have taken it in between, and made it known.
      return owner.or(() -> find(replica));
    }
    String brought = BROUGHT + LocalDate.now(ZoneOffset.UTC) + "/" + claimant.caller();
    if (shelf.parts(brought).size() >= mostPerDay) {
      throw Refusal.denied(
          "The caller has brought %d replicas today, the endpoint's limit. Raise its EndpointLimits."
              .formatted(mostPerDay));
    }
    shelf.add(brought, replica.value(), new byte[1], true);
    add(replica, claimant);
    return find(replica);
  }

  private void add(ReplicaId replica, Owner owner) {
    shelf.add(OWNER + replica, 0, Wire.pack(owner), false);
  }

  private Optional<Owner> find(ReplicaId replica) {
    Owner cached = known.getIfPresent(replica);
    if (cached != null) {
      return Optional.of(cached);
    }
    Optional<Owner> stored =
        shelf
            .get(OWNER + replica, 0)
            .map(frame -> Wire.unpack(Owner.class, frame, Allowance.UNLIMITED));
    stored.ifPresent(owner -> known.put(replica, owner));
    return stored;
  }

  record Owner(Tie tie, String caller) {
    boolean is(Caller other) {
      return tie != Tie.HUB && caller.equals(other.name());
    }
  }

  enum Tie {
    DIRECT,
    RELAYED,
    /** It is or was the hub's own identity. */
    HUB
  }
}
