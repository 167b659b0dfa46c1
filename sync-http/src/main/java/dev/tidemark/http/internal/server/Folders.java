package dev.tidemark.http.internal.server;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Scope;
import dev.tidemark.api.ScopeException;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.internal.snapshot.Fill;
import dev.tidemark.engine.internal.snapshot.Manifest;
import dev.tidemark.engine.internal.wire.Frames;
import dev.tidemark.http.Caller;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/**
 * Sends the files of the snapshot that the host serves beside a scope, if it holds nothing that the
 * caller could not sync.
 */
final class Folders {
  private static final int FRAME_BYTES = 256 << 10;
  private static final Pattern PLAIN_NAME = Pattern.compile("\\w[\\w.-]{0,199}");

  // Each request for rows is checked against a manifest that names them, however old.
  private static final Cache<Path, Listing> LISTINGS =
      Caffeine.newBuilder().maximumSize(64).softValues().executor(Runnable::run).build();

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
    try (InputStream in = open(visit, folder.apply(visit.caller(), visit.scope()), call.file())) {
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

  private static InputStream open(Visit visit, Path folder, String file) throws IOException {
    for (Path segment : folder) {
      if (segment.toString().equals("..")) {
        throw Refusal.denied(
            "The snapshot's folder has .. in its path. Have the host name it without.");
      }
    }
    Listing listing = LISTINGS.getIfPresent(folder);
    if (listing == null || !listing.files.contains(file) || !fits(visit, listing.manifest)) {
      byte[] content = Files.readAllBytes(folder.resolve(Manifest.FILE));
      Manifest manifest = decode(content);
      if (!fits(visit, manifest)) {
        throw Refusal.denied(
            "The snapshot holds tables, columns or rows that this caller is not served. Have the host"
                + " write it of the endpoint's publishedScope, with the caller's parameters.");
      }
      listing = new Listing(manifest, manifest.files());
      LISTINGS.put(folder, listing);
      if (file.equals(Manifest.FILE)) {
        return new ByteArrayInputStream(content);
      }
    }
    if (!listing.files.contains(file)) {
      throw new NoSuchFileException(file);
    }
    return Files.newInputStream(folder.resolve(file));
  }

  private static Manifest decode(byte[] content) {
    try {
      return Manifest.decode(content);
    } catch (SyncException e) {
      throw new InvalidSettingException(String.valueOf(e.getMessage())); // The caller may be told.
    }
  }

  private static boolean fits(Visit visit, Manifest manifest) {
    Map<TableName, View.Table> served = new HashMap<>();
    visit.view().tables().forEach(table -> served.put(table.schema().name(), table));
    Set<TableName> withRows;
    try {
      withRows = Fill.of(manifest, visit.scope()).positions().keySet();
    } catch (ScopeException otherRowsOrColumns) {
      return false;
    }
    for (TableSchema held : manifest.schema().tables()) {
      View.Table table = served.get(held.name());
      if (table == null
          || !table.schema().columnNames().containsAll(held.columnNames())
          || (withRows.contains(held.name()) && !visit.may(SyncDirection.DOWNLOAD, table))) {
        return false;
      }
    }
    return true;
  }

  private record Listing(Manifest manifest, Set<String> files) {}
}
