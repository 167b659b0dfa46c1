package dev.tidemark.http.internal.server;

import dev.tidemark.api.Scope;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.engine.internal.wire.Frames;
import dev.tidemark.http.Caller;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** Sends the files that the host serves beside a scope. */
final class Folders {
  private static final int FRAME_BYTES = 256 << 10;
  private static final Pattern PLAIN_NAME = Pattern.compile("\\w[\\w.-]{0,199}");

  private Folders() {}

  static void send(Visit visit, Call.Fetch call) {
    String scope = visit.request().scope();
    BiFunction<Caller, Scope, Path> folder = visit.hub().settings().folders().get(scope);
    if (folder == null) {
      throw Refusal.denied("The endpoint serves no files for scope " + scope + ".");
    }
    // A snapshot of the scope leaves out the tables that only upload.
    visit.view().tables().stream()
        .filter(table -> table.listed().direction().allows(SyncDirection.DOWNLOAD))
        .forEach(table -> visit.require(SyncDirection.DOWNLOAD, table));
    Refusal.unlessSound(PLAIN_NAME.matcher(call.file()).matches(), "its file name is not plain");
    Path file = folder.apply(visit.caller(), visit.scope()).resolve(call.file());
    try (InputStream in = Files.newInputStream(file)) {
      visit.answer(new Answer.Flag(true));
      byte[] part;
      do {
        part = in.readNBytes(FRAME_BYTES);
        visit.reply().add(Frames.pack(part));
        visit.reply().flush();
      } while (part.length > 0);
    } catch (NoSuchFileException e) {
      visit.answer(new Answer.Flag(false));
    } catch (IOException e) {
      throw new StoreException("Could not read a file: " + e, e, false);
    }
  }
}
