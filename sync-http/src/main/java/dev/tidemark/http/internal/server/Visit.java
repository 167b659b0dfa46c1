package dev.tidemark.http.internal.server;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.IdentityTakenException;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.engine.internal.wire.SharedVectors;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.Caller;
import dev.tidemark.http.internal.message.Call;
import dev.tidemark.http.internal.message.Request;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One call: who makes it, in which scope, and what that caller may do there. */
final class Visit {
  private final Hub hub;
  private final Caller caller;
  private final Request request;
  private final Body body;
  private final Reply reply;
  private final ServedScope served;
  private final Map<String, Object> parameters;
  private View view;
  private @Nullable ReplicaId hubId;

  Visit(Hub hub, Caller caller, Request request, Body body, Reply reply) {
    this.hub = hub;
    this.caller = caller;
    this.request = request;
    this.body = body;
    this.reply = reply;
    this.served = hub.scope(request.scope(), caller);
    this.parameters =
        request.call() instanceof Call.Note
            ? Map.of()
            : served.parametersFor(caller, request.parameters());
    this.view = served.view();
  }

  Hub hub() {
    return hub;
  }

  Replica replica() {
    return hub.replica();
  }

  Caller caller() {
    return caller;
  }

  Request request() {
    return request;
  }

  Body body() {
    return body;
  }

  Reply reply() {
    return reply;
  }

  ServedScope served() {
    return served;
  }

  View view() {
    return view;
  }

  /** Returns the scope that the hub is given. */
  Scope scope() {
    return ServedScope.with(view.scope, parameters);
  }

  ReplicaState state(@Nullable ReplicaId peer) {
    ServedScope.Seen seen = served.state(parameters, peer);
    view = seen.view();
    return seen.state();
  }

  /** Returns a table that the caller may have been offered by another process a moment ago. */
  View.Table table(TableSelection selection) {
    try {
      return view.table(selection);
    } catch (Refusal e) {
      view = served.reread();
      return view.table(selection);
    }
  }

  boolean isOnMember() {
    return hub.settings().asMember();
  }

  boolean isTrusted() {
    return isOnMember() || caller.isTrusted();
  }

  boolean may(SyncDirection pass, View.Table table) {
    return isOnMember()
        || (caller.direction().allows(pass) && table.listed().direction().allows(pass));
  }

  void require(SyncDirection pass, View.Table table) {
    if (!may(pass, table)) {
      throw Refusal.denied(
          "The caller may not %s table %s in scope %s."
              .formatted(
                  pass.name().toLowerCase(Locale.ROOT), table.schema().name(), request.scope()));
    }
  }

  /** Under a filter, the engine itself names only a row of the caller's, and gives no reason. */
  boolean hearsOfRows() {
    return isOnMember()
        || view.tables().stream().anyMatch(table -> table.share() == Share.FEWER_ROWS)
        || view.tables().stream()
            .allMatch(table -> table.share() == Share.WHOLE && may(SyncDirection.DOWNLOAD, table));
  }

  /** Throws unless a replica is the caller's. One that is nobody's becomes so. */
  void requireOwn(ReplicaId replica) {
    if (isTrusted()) {
      return;
    }
    Owners.Owner owner = claim(replica, Owners.Tie.DIRECT).orElse(null);
    if (owner != null && owner.tie() == Owners.Tie.DIRECT && !owner.is(caller)) {
      throw Refusal.denied(
          "Replica %s belongs to another caller. Use that caller's credentials, or have the host call the endpoint's assign."
              .formatted(replica));
    } else if (owner == null || !owner.is(caller)) {
      throw new IdentityTakenException(
          "The hub knows replica %s by another way than this caller. Have the host call the endpoint's assign."
              .formatted(replica));
    }
  }

  Optional<Owners.Owner> claim(ReplicaId replica, Owners.Tie tie) {
    return hub.owners().claim(replica, new Owners.Owner(tie, caller.name()), () -> isNew(replica));
  }

  private boolean isNew(ReplicaId replica) {
    ReplicaState state = state(replica);
    return state.peerMark() == null
        && state.tables().values().stream()
            .allMatch(
                table -> table.knowledge().tickOf(replica) + table.baseline().tickOf(replica) == 0);
  }

  /** Returns a mark of the hub's as the caller is to get it. */
  Mark giveOut(Mark mark) {
    hubId = mark.replica();
    return hub.signer().sign(mark);
  }

  void answer(Record answer) {
    reply.add(Wire.pack(answer, SharedVectors.writing(hubId, request.vectors())));
  }
}
