package dev.tidemark.http.internal.server;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.engine.internal.codec.Vectors;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import dev.tidemark.http.internal.message.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells a caller where the hub stands, and takes its word for where it does as far as that is safe.
 */
final class Greetings {
  private Greetings() {}

  static Answer.Standing greet(Visit visit, Call.Greet call) {
    ReplicaId peer = call.peer();
    // A copy of the hub is only to learn that it is one, and take another identity.
    Optional<ReplicaId> member =
        Optional.ofNullable(peer).filter(id -> !visit.replica().identity().equals(Optional.of(id)));
    member.ifPresent(visit::requireOwn);
    ReplicaState state = visit.state(peer);
    member.ifPresent(visit::requireOwn); // The state may have shown a restore, with other owners.

    Mark now = state.mark();
    Mark remembered = call.remembered();
    if (now != null
        && remembered != null
        && remembered.replica().equals(now.replica())
        && !Signer.unsigned(remembered).equals(now)
        && !confirm(visit, remembered, peer)) {
      state = visit.state(peer);
    }
    return standing(visit, state, peer);
  }

  static boolean confirm(Visit visit, Mark remembered, @Nullable ReplicaId peer) {
    if (visit.isTrusted() || visit.hub().signer().hasSigned(remembered)) {
      return visit.replica().confirmHistory(Signer.unsigned(remembered), peer, visit.reply());
    }
    if (!visit.replica().remembers(remembered)) {
      throw Refusal.denied(
          "The member remembers a state that the hub has not had, and that this endpoint did not give"
              + " it. If the hub has been restored, call its provider's afterRestore. If the member is a"
              + " copy of the hub, sync it once in-process or as a trusted caller.");
    }
    return true;
  }

  static Answer.Standing standing(Visit visit, ReplicaState state, @Nullable ReplicaId peer) {
    View.Offered offered = visit.view().offer(visit.caller().direction());
    Mark mark = state.mark();
    List<TableState> tables = new ArrayList<>();
    for (View.Table table : mark == null ? List.<View.Table>of() : visit.view().tables()) {
      TableState whole = requireNonNull(state.tables().get(table.schema().name()));
      tables.add(
          table.share() == Share.FEWER_ROWS && peer != null
              ? whole.withVectors(
                  forChild(
                      whole.knowledge(), requireNonNull(mark).replica(), peer, whole.baseline()),
                  Knowledge.EMPTY)
              : whole);
    }
    return new Answer.Standing(
        offered.hash(),
        offered.hash() == visit.request().offer() ? null : offered.offer(),
        state.schema().slice(),
        mark == null ? null : visit.giveOut(mark),
        tables,
        state.peerMark(),
        state.resumePoint());
  }

  /** A filtered member goes by cursors, and has no use for the entries of all the others. */
  static Knowledge forChild(Knowledge known, ReplicaId hub, ReplicaId child, Knowledge baseline) {
    return Vectors.map(
        known,
        dot ->
            dot.replica().equals(hub)
                    || dot.replica().equals(child)
                    || baseline.tickOf(dot.replica()) > 0
                    || !Vouching.isOrdinary(dot.tick())
                ? dot.tick()
                : 0);
  }

  static void acknowledge(Visit visit, Request.Acknowledgement note) {
    ServedScope served = visit.hub().scope(note.scope(), visit.caller());
    // One for a tick still to come would make unsent changes pass for sent.
    if (served.hasReached(note.upTo())) {
      visit.requireOwn(note.reader());
      View view = served.view();
      visit
          .replica()
          .acknowledge(
              view.scope,
              note.reader(),
              List.copyOf(view.among(note.tables())),
              note.upTo().tick());
    }
  }
}
