package dev.tidemark.engine;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.IdentityTakenException;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.protocol.Terms;
import dev.tidemark.engine.internal.plan.SyncPlan;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Learns where both sides stand, provisioning them first if they need it. */
final class Handshake {
  // Provisioning, learning the remote side's identity, a new one on each side, and all being well.
  private static final int MAX_ROUNDS = 6;

  private final Replica local;
  private final Replica remote;
  private final Scope asked;
  private final Settings settings;
  private final Deadline deadline;
  private final Set<Mark> confirmed = new HashSet<>();
  private Terms terms;
  private Scope localScope;
  private boolean provisioned;
  private boolean renewed;

  Handshake(Call call) {
    this.local = call.local();
    this.remote = call.remote();
    this.asked = call.scope();
    this.settings = call.settings();
    this.deadline = call.clock();
    this.terms = remote.terms(asked);
    this.localScope = terms.scope().forLocalSide();
  }

  Link open() {
    return open(true);
  }

  /** Opens it after a pass, with the remote side's state if that has come along with a receipt. */
  Link reopen(@Nullable ReplicaState there) {
    Mark remoteMark = there == null ? null : there.mark();
    if (there == null || remoteMark == null || takeTerms()) {
      return open();
    }
    Link link = link(localState(remoteMark.replica()), there);
    return link.isReady() && isVouchedFor(link) && keepsIdentity(link) ? link : open();
  }

  /** Creates nothing, so the link may not be {@link Link#isReady ready}. */
  Link look() {
    return open(false);
  }

  private Link open(boolean prepares) {
    ReplicaId remoteId = remote.identity().orElse(null);
    for (int round = 0; round < MAX_ROUNDS; round++) {
      ReplicaState here = localState(remoteId);
      ReplicaState there = greet(here);
      if (there == null) {
        continue;
      }
      ReplicaId greeter = idOf(here);
      if (takeTerms() || !Objects.equals(remoteId, idOf(there))) {
        remoteId = idOf(there);
        here = localState(remoteId);
      }
      Link link = link(here, there);
      if (!link.isReady()) {
        check(link.plan());
        if (!prepares) {
          return link;
        }
        provisioned = true;
        remote.prepare(terms.scope(), link.plan().missingAt(Side.REMOTE), deadline);
        local.prepare(localScope, link.plan().missingAt(Side.LOCAL), deadline);
      } else if (link.local().mark().replica().equals(remoteId)) {
        tellApart(link.local().mark());
      } else if (link.local().mark().replica().equals(greeter)
          && isVouchedFor(link)
          && keepsIdentity(link)) {
        return link;
      }
    }
    throw new StoreException(
        "The tables of scope " + asked.name() + " kept changing while they were provisioned.",
        null,
        true);
  }

  private ReplicaState localState(@Nullable ReplicaId remoteId) {
    ReplicaState here = local.greet(localScope, remoteId, null, deadline);
    if (here.schema().slice() != 0) {
      throw new ScopeException(
          asked.name(),
          List.of("The local side filters its rows, as only a remote side may. Swap the two."));
    }
    return here;
  }

  /** Returns the remote side's state, or null if the local side has had to take a new identity. */
  private @Nullable ReplicaState greet(ReplicaState here) {
    Mark remembered = here.peerMark();
    try {
      ReplicaState there =
          remote.greet(
              asked,
              idOf(here),
              remembered == null || confirmed.contains(remembered) ? null : remembered,
              deadline);
      if (remembered != null && remembered.replica().equals(idOf(there))) {
        confirmed.add(remembered);
      }
      return there;
    } catch (IdentityTakenException e) {
      if (renewed) {
        throw e;
      }
      renewed = true;
      local.renewIdentity(deadline);
      return null;
    }
  }

  /** Returns whether the remote side's terms have changed. */
  private boolean takeTerms() {
    Terms earlier = terms;
    terms = remote.terms(asked);
    boolean changed = !terms.equals(earlier);
    localScope = changed ? terms.scope().forLocalSide() : localScope;
    return changed;
  }

  private Link link(ReplicaState here, ReplicaState there) {
    Scope scope = terms.scope();
    return new Link(
        SyncPlan.of(scope, settings.direction, settings.addsColumns, here.schema(), there.schema()),
        new Link.End(local, localScope, here),
        new Link.End(remote, scope, there),
        terms.withheld());
  }

  private static @Nullable ReplicaId idOf(ReplicaState state) {
    Mark mark = state.mark();
    return mark == null ? null : mark.replica();
  }

  boolean hasProvisioned() {
    return provisioned;
  }

  private void check(SyncPlan plan) {
    Set<String> problems = new LinkedHashSet<>(plan.problems());
    problems.addAll(local.check(localScope, plan.missingAt(Side.LOCAL)));
    problems.addAll(remote.check(terms.scope(), plan.missingAt(Side.REMOTE)));
    if (!problems.isEmpty()) {
      throw new ScopeException(asked.name(), List.copyOf(problems));
    }
  }

  /** One identity on both sides is a database and its copy, or the same database twice. */
  private void tellApart(Mark shared) {
    // If both have gone on since the copy, only one that is shown the other's mark can tell where.
    if (!shared.replica().equals(idOf(remote.greet(asked, null, shared, deadline)))) {
      return;
    }
    local.renewIdentity(deadline);
    Mark now = remote.greet(asked, null, null, deadline).mark();
    if (now == null || !now.replica().equals(shared.replica())) {
      throw new InvalidSettingException(
          "Both providers lead to the same database. Point one of them at another.");
    }
  }

  /** Returns whether the remote side is known to have the history that the local side remembers. */
  private boolean isVouchedFor(Link link) {
    Mark remembered = link.local().state().peerMark();
    // First, since an endpoint believes only a mark that it has given out.
    if (remembered != null
        && !remembered.equals(link.remote().mark())
        && !confirmed.contains(remembered)) {
      return false;
    }
    Mark hearsay = hearsay(link.local(), link.remote());
    if (hearsay != null && !confirmed.contains(hearsay)) {
      remote.greet(asked, link.local().mark().replica(), hearsay, deadline);
      confirmed.add(hearsay);
      return false;
    }
    return true;
  }

  /** Returns a tick of one side that it has not reached, and that the other has heard of. */
  private static @Nullable Mark hearsay(Link.End by, Link.End of) {
    ReplicaId replica = of.mark().replica();
    long tick = 0;
    for (TableState table : by.state().tables().values()) {
      tick = Math.max(tick, table.knowledge().tickOf(replica));
    }
    return tick > of.mark().tick() ? new Mark(replica, tick, 0) : null;
  }

  private boolean keepsIdentity(Link link) {
    return keepsIdentity(link, link.remote().state().peerMark())
        && keepsIdentity(link, hearsay(link.remote(), link.local()));
  }

  private boolean keepsIdentity(Link link, @Nullable Mark remembered) {
    if (remembered == null
        || remembered.equals(link.local().mark())
        || confirmed.contains(remembered)) {
      return true;
    }
    boolean keeps = local.confirmHistory(remembered, link.remote().mark().replica(), deadline);
    // Only now: a retry must not take a check that has failed for one that has passed.
    confirmed.add(remembered);
    return keeps;
  }
}
