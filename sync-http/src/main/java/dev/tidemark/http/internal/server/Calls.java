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
    if (call instanceof Call.Greet greet) {
      return Greetings.greet(visit, greet);
    } else if (call instanceof Call.Apply apply) {
      return new Upload(visit, apply).apply();
    } else if (call instanceof Call.Stage stage) {
      new Stage(visit, stage.source()).add(stage.pieces());
    } else if (call instanceof Call.ListStaged list) {
      return new Answer.Pieces(new Stage(visit, list.source()).spool().saved());
    } else if (call instanceof Call.Confirm confirm) {
      Optional.ofNullable(confirm.peer()).ifPresent(visit::requireOwn);
      return new Answer.Flag(Greetings.confirm(visit, confirm.remembered(), confirm.peer()));
    } else if (call instanceof Call.Hash hash) {
      return new Answer.Digests(digest(visit, hash));
    } else if (call instanceof Call.Reserve reserve) {
      return new Answer.Range(reserve(visit, reserve).orElse(null));
    } else if (call instanceof Call.OnMember command) {
      return obey(visit, command);
    }
    return new Answer.Done();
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
      int bits = table.schema().keyColumns().get(0).type().size();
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
    if (call instanceof Call.Check check) {
      return new Answer.Problems(member.check(visit.scope(), check.missing()));
    } else if (call instanceof Call.ListKeys list) {
      return new Answer.Keys(member.heldKeys(list.table(), list.parent(), visit.reply()));
    } else if (call instanceof Call.WantKeys want) {
      return new Answer.Count(member.keysWanted(want.table()));
    } else if (call instanceof Call.Prepare prepare) {
      member.prepare(visit.scope(), prepare.missing(), visit.reply());
    } else if (call instanceof Call.UseKeys use) {
      member.useKeys(use.table(), use.range(), visit.reply());
    } else {
      member.renewIdentity(visit.reply());
    }
    return new Answer.Done();
  }
}
