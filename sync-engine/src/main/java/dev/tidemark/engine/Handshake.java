package dev.tidemark.engine;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.Side;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.engine.internal.plan.SyncPlan;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Learns where both sides stand, provisioning them first if they need it. */
final class Handshake {
  // Provisioning, learning the remote side's identity, a new one on each side, and all being well.
  private static final int MAX_ROUNDS = 6;

  private final Replica local;
  private final Replica remote;
  private final Scope scope;
  private final Scope localScope;
  private final Settings settings;
  private final Deadline deadline;
  private final Set<Mark> confirmed = new HashSet<>();
  private boolean provisioned;

  Handshake(Call call) {
    this.local = call.local();
    this.remote = call.remote();
    this.scope = call.scope();
    this.localScope = scope.forLocalSide();
    this.settings = call.settings();
    this.deadline = call.clock();
  }

  Link open() {
    return open(true);
  }

  /** Creates nothing, so the link may not be {@link Link#isReady ready}. */
  Link look() {
    return open(false);
  }

  private Link open(boolean prepares) {
    ReplicaId remoteId = remote.identity().orElse(null);
    for (int round = 0; round < MAX_ROUNDS; round++) {
      ReplicaState here = local.state(localScope, remoteId);
      Mark localMark = here.mark();
      Mark remembered = here.peerMark();
      ReplicaState there =
          remote.greet(
              scope,
              localMark == null ? null : localMark.replica(),
              remembered == null || confirmed.contains(remembered) ? null : remembered,
              deadline);
      Mark remoteMark = there.mark();
      ReplicaId expected = remoteId;
      remoteId = remoteMark == null ? null : remoteMark.replica();
      if (remembered != null && remembered.replica().equals(remoteId)) {
        confirmed.add(remembered);
      }
      SyncPlan plan =
          SyncPlan.of(
              scope, settings.direction, settings.addsColumns, here.schema(), there.schema());
      Link link =
          new Link(plan, new Link.End(local, localScope, here), new Link.End(remote, scope, there));
      if (!link.isReady()) {
        check(plan);
        if (!prepares) {
          return link;
        }
        provisioned = true;
        remote.prepare(scope, plan.missingAt(Side.REMOTE), deadline);
        local.prepare(localScope, plan.missingAt(Side.LOCAL), deadline);
      } else if (link.local().mark().replica().equals(remoteId)) {
        tellApart(link.local().mark());
      } else if (link.remote().mark().replica().equals(expected)
          && keepsIdentity(link.local().mark(), there.peerMark())) {
        return link;
      }
    }
    throw new StoreException(
        "The tables of scope " + scope.name() + " kept changing while they were provisioned.",
        null,
        true);
  }

  boolean hasProvisioned() {
    return provisioned;
  }

  private void check(SyncPlan plan) {
    Set<String> problems = new LinkedHashSet<>(plan.problems());
    problems.addAll(local.check(localScope, plan.missingAt(Side.LOCAL)));
    problems.addAll(remote.check(scope, plan.missingAt(Side.REMOTE)));
    if (!problems.isEmpty()) {
      throw new ScopeException(scope.name(), List.copyOf(problems));
    }
  }

  /** One identity on both sides is a database and its copy, or the same database twice. */
  private void tellApart(Mark shared) {
    local.renewIdentity(deadline);
    Mark now = remote.state(scope, null).mark();
    if (now == null || !now.replica().equals(shared.replica())) {
      throw new InvalidSettingException(
          "Both providers lead to the same database. Point one of them at another.");
    }
  }

  private boolean keepsIdentity(Mark current, @Nullable Mark remembered) {
    if (remembered == null || remembered.equals(current) || !confirmed.add(remembered)) {
      return true;
    }
    return local.confirmHistory(remembered, deadline);
  }
}
