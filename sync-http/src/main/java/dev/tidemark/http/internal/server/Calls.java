package dev.tidemark.http.internal.server;

import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.protocol.Digest;
import dev.tidemark.api.protocol.DigestRequest;
import dev.tidemark.api.protocol.KeyRange;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import java.util.List;
import java.util.Optional;

/** Answers the calls whose answer is one record. */
final class Calls {
  // So that no one caller can use up a table's keys.
  private static final int CALLERS_SHARE_OF_KEYS = 16;
  private static final int GREATEST_SCALE = 100_000;

  private Calls() {}

  static Record answer(Visit visit, Call call) {
    return switch (call) {
      case Call.Greet greet -> Greetings.greet(visit, greet);
      case Call.Apply apply -> new Upload(visit, apply).apply();
      case Call.Stage stage -> done(() -> new Stage(visit, stage.source()).add(stage.pieces()));
      case Call.ListStaged list ->
          new Answer.Pieces(new Stage(visit, list.source()).spool().saved());
      case Call.Confirm confirm -> {
        Optional.ofNullable(confirm.peer()).ifPresent(visit::requireOwn);
        yield new Answer.Flag(Greetings.confirm(visit, confirm.remembered(), confirm.peer()));
      }
      case Call.Hash hash -> new Answer.Digests(digest(visit, hash));
      case Call.Reserve reserve -> new Answer.Range(reserve(visit, reserve).orElse(null));
      case Call.OnMember command -> obey(visit, command);
      case Call.Note _, Call.Await _, Call.Read _, Call.Fetch _ -> new Answer.Done();
    };
  }

  private static List<Digest> digest(Visit visit, Call.Hash call) {
    requireDistinct(call.tables().stream().map(DigestRequest.Table::selection).toList());
    for (DigestRequest.Table table : call.tables()) {
      visit.require(SyncDirection.DOWNLOAD, visit.table(table.selection()));
      requireTypes(table.comparedAs(), table.selection());
    }
    return visit
        .replica()
        .digest(
            new DigestRequest(visit.scope(), call.tables(), call.baselineOnly()), visit.reply());
  }

  static void requireDistinct(List<TableSelection> tables) {
    Refusal.unlessSound(
        tables.stream().map(table -> table.table().toString()).distinct().count() == tables.size(),
        "it names a table twice");
  }

  static void requireTypes(List<ColumnType> types, TableSelection selection) {
    Refusal.unlessSound(
        types.size() == selection.columns().size()
            && types.stream().allMatch(type -> Math.abs((long) type.scale()) <= GREATEST_SCALE),
        "its types do not fit its columns");
  }

  private static Optional<KeyRange> reserve(Visit visit, Call.Reserve call) {
    View.Table table = visit.view().table(call.table());
    visit.require(SyncDirection.UPLOAD, table);
    long count = call.count();
    if (!visit.isTrusted()) {
      int bits = table.schema().keyColumns().getFirst().type().size();
      long keys = bits == 0 || bits >= Long.SIZE ? Long.MAX_VALUE : 1L << (bits - 1);
      String name = "keys/" + call.table() + "\0" + visit.caller().name();
      count = new Quota(visit.hub().shelf(), name, false).take(count, keys / CALLERS_SHARE_OF_KEYS);
    }
    return count <= 0
        ? Optional.empty()
        : visit.replica().reserveKeys(visit.scope(), call.table(), count, visit.reply());
  }

  private static Record obey(Visit visit, Call.OnMember call) {
    if (!visit.isOnMember()) {
      throw Refusal.denied(
          "The endpoint serves a hub, whose tables, keys and identity no caller may change. Pass it"
              + " to the orchestrator as the remote side.");
    }
    Replica member = visit.replica();
    return switch (call) {
      case Call.Check check -> new Answer.Problems(member.check(visit.scope(), check.missing()));
      case Call.ListKeys list ->
          new Answer.Keys(member.heldKeys(list.table(), list.parent(), visit.reply()));
      case Call.WantKeys want -> new Answer.Count(member.keysWanted(want.table()));
      case Call.Prepare prepare ->
          done(() -> member.prepare(visit.scope(), prepare.missing(), visit.reply()));
      case Call.UseKeys use -> done(() -> member.useKeys(use.table(), use.range(), visit.reply()));
      case Call.Renew _ -> done(() -> member.renewIdentity(visit.reply()));
    };
  }

  private static Record done(Runnable work) {
    work.run();
    return new Answer.Done();
  }
}
