package dev.tidemark.http.internal.server;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Mandate;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.engine.internal.apply.ReissuedTicks;
import dev.tidemark.engine.internal.codec.Vectors;
import dev.tidemark.http.internal.message.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Cuts what an upload says of other replicas down to what the hub knows. Made-up Knowledge would
 * have their changes skipped as old news, here and at every member that joins it.
 */
final class Vouching {
  private final Visit visit;
  private final ReplicaId hub;
  private final Map<ReplicaId, Verdict> verdicts = new HashMap<>();
  private final Map<List<Knowledge>, Knowledge> believed = new HashMap<>();
  private final FeedHeader header;

  Vouching(Visit visit, Call.Apply call, ReplicaState state) {
    this.visit = visit;
    this.hub = call.receiver();
    FeedHeader sent = call.header();
    verdicts.put(sent.source().replica(), Verdict.OWN);
    List<FeedHeader.Table> tables = new ArrayList<>();
    for (FeedHeader.Table table : visit.isTrusted() ? List.<FeedHeader.Table>of() : sent.tables()) {
      TableName name = call.tables().get(tables.size()).selection().table();
      tables.add(cut(table, requireNonNull(state.tables().get(name)), call.purpose()));
    }
    this.header =
        visit.isTrusted() ? sent : new FeedHeader(sent.source(), tables, sent.estimatedRows());
  }

  /** Returns whether a counter could have reached it. Far higher ones are notes of a restore. */
  static boolean isOrdinary(long tick) {
    return tick > 0 && tick < 1L << 48;
  }

  FeedHeader header() {
    return header;
  }

  @Nullable Mandate mandate() {
    if (visit.isTrusted()) {
      return null;
    }
    return new Mandate(
        new Dot(header.source().replica(), header.source().tick()),
        verdicts.keySet().stream()
            .filter(id -> verdicts.get(id) != Verdict.OTHERS)
            .collect(toSet()));
  }

  private FeedHeader.Table cut(
      FeedHeader.Table sent, TableState held, ApplyRequest.Purpose purpose) {
    Knowledge knowledge = believe(sent.knowledge(), held.knowledge());
    FeedHeader.Baseline offer = sent.baseline();
    // Without the offer, the rows that are sent keep versions of their own.
    boolean adoptable =
        offer != null
            && purpose == ApplyRequest.Purpose.CHANGES
            && Integer.bitCount(offer.differing().buckets()) == 1
            && believe(offer.vector(), held.knowledge()).equals(offer.vector());
    return new FeedHeader.Table(
        knowledge,
        Vectors.map(sent.forgotten(), dot -> Math.min(dot.tick(), knowledge.tickOf(dot.replica()))),
        sent.forgottenTick(),
        sent.droppedTick(),
        adoptable ? offer : null);
  }

  private Knowledge believe(Knowledge sent, Knowledge known) {
    return believed.computeIfAbsent(
        List.of(sent, known),
        _ ->
            Vectors.map(
                sent,
                dot ->
                    dot.isKnownTo(known) || isCallersToSay(dot)
                        ? dot.tick()
                        : known.tickOf(dot.replica())));
  }

  /** Without a restored member's notes, the writes under its reissued ticks would pass for seen. */
  private boolean isCallersToSay(Dot dot) {
    return (isOrdinary(dot.tick())
            || ReissuedTicks.subjectsOf(dot.replica()).stream().allMatch(this::isOwn))
        && isOwn(dot.replica());
  }

  private boolean isOwn(ReplicaId replica) {
    return verdicts.computeIfAbsent(replica, this::judge) == Verdict.OWN;
  }

  private Verdict judge(ReplicaId replica) {
    Owners.Owner owner = visit.claim(replica, Owners.Tie.RELAYED).orElse(null);
    if (owner == null || replica.equals(hub)) {
      return Verdict.OTHERS;
    }
    return owner.is(visit.caller())
        ? Verdict.OWN
        : owner.tie() == Owners.Tie.HUB ? Verdict.FORMER_HUB : Verdict.OTHERS;
  }

  private enum Verdict {
    OWN,
    /** Members hold writes that the hub has lost, and no more will be made that could be hidden. */
    FORMER_HUB,
    OTHERS
  }
}
