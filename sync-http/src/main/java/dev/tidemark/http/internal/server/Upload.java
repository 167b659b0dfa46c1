package dev.tidemark.http.internal.server;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Side;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Receipt;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.schema.Column;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import java.util.List;

/** Applies a caller's feed, or one batch of it, on the endpoint's terms. */
final class Upload {
  private final Visit visit;
  private final Call.Apply call;
  private final ReplicaId source;

  Upload(Visit visit, Call.Apply call) {
    this.visit = visit;
    this.call = call;
    this.source = call.header().source().replica();
  }

  Answer.Applied apply() {
    visit.requireOwn(source);
    ReplicaState before = visit.state(source);
    Calls.requireDistinct(call.tables().stream().map(Call.Apply.Target::selection).toList());
    Refusal.unlessSound(
        call.header().tables().size() == call.tables().size(), "its header is for other tables");
    Refusal.unlessSound(
        Vouching.isOrdinary(call.header().source().tick()), "its tick is impossible");
    List<ApplyRequest.Table> tables = call.tables().stream().map(this::admit).toList();
    Vouching vouching = new Vouching(visit, call, before);
    ApplyRequest request =
        new ApplyRequest(
            visit.scope(),
            call.receiver(),
            visit.isOnMember() ? call.side() : Side.REMOTE,
            tables,
            call.mode(),
            Math.min(call.failureLimit(), visit.hub().settings().limits().failedRows()),
            call.purpose(),
            visit.isOnMember() ? call.slice() : before.schema().slice(),
            vouching.mandate());
    Receipt receipt;
    boolean finished;
    try (UploadedFeed feed = new UploadedFeed(visit, call, vouching.header())) {
      receipt = visit.replica().apply(request, feed, visit.reply());
      finished = !feed.isPaused();
    }
    visit.hub().scopes().forEach(scope -> scope.watch().poke());
    boolean tellsState = finished && call.purpose() == ApplyRequest.Purpose.CHANGES;
    return new Answer.Applied(
        receipt.tables(),
        receipt.hasNews(),
        tellsState ? Greetings.standing(visit, visit.state(source), source) : null);
  }

  private ApplyRequest.Table admit(Call.Apply.Target target) {
    View.Table table = visit.table(target.selection());
    Calls.requireTypes(
        target.sourceColumns().stream().map(Column::type).toList(), target.selection());
    // A recall writes no row. A repair does not either, but makes the hub's rows win over others'
    // edits.
    boolean onlyCompares =
        (recovers() && table.share() != Share.FEWER_ROWS)
            || (call.purpose() == ApplyRequest.Purpose.REPAIR && visit.isTrusted());
    if (!onlyCompares || !visit.may(SyncDirection.DOWNLOAD, table)) {
      visit.require(SyncDirection.UPLOAD, table);
    }
    return new ApplyRequest.Table(
        target.selection(),
        target.sourceColumns(),
        visit.isOnMember() ? target.share() : share(target, table),
        target.baselineTick(),
        target.listsInserts(),
        table.resolver());
  }

  private boolean recovers() {
    return call.purpose() == ApplyRequest.Purpose.RECALL
        || call.purpose() == ApplyRequest.Purpose.EVICT;
  }

  private Share share(Call.Apply.Target target, View.Table table) {
    if (call.side() == Side.LOCAL
        && (target.share() != Share.WHOLE || table.share() != Share.WHOLE)) {
      throw Refusal.denied(
          "The endpoint serves a hub, and table %s does not sync whole. Pass it to the orchestrator as the remote side."
              .formatted(table.schema().name()));
    }
    boolean hasAllColumns =
        table.schema().columns().stream()
            .filter(Column::insertable)
            .allMatch(column -> target.selection().columns().contains(column.name()));
    Share share =
        table.share() == Share.WHOLE && !(hasAllColumns && target.share() == Share.WHOLE)
            ? Share.FEWER_COLUMNS
            : table.share();
    Refusal.unlessSound(
        share == Share.WHOLE
            || call.purpose() == ApplyRequest.Purpose.CHANGES
            || call.purpose() == ApplyRequest.Purpose.REPAIR
            || (recovers() && share == Share.FEWER_COLUMNS),
        "only a member that has the whole table can do that");
    return share;
  }
}
