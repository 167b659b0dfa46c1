package dev.tidemark.engine.internal.snapshot;

import dev.tidemark.api.protocol.Change;
import dev.tidemark.engine.internal.hash.Hashes;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One file: some of a table's rows, or some of its deletes. It is named after its checksum, so a
 * manifest holds no path, and a file never changes.
 *
 * @param table the table's position in the manifest
 * @param checksum the file's SHA-256, in hexadecimal
 */
public record Chunk(int table, boolean deleted, int rows, int bytes, String checksum) {
  static final Pattern FILE = Pattern.compile("[0-9a-f]{64}\\.rows");

  public Chunk {
    if (bytes < 0 || !FILE.matcher(checksum + ".rows").matches()) {
      throw new IllegalArgumentException("A chunk needs a size and a SHA-256");
    }
  }

  static Chunk of(int table, List<Change> changes, byte[] content) {
    return new Chunk(
        table, changes.getFirst().deleted(), changes.size(), content.length, checksumOf(content));
  }

  String file() {
    return checksum + ".rows";
  }

  boolean matches(byte[] content) {
    return checksum.equals(checksumOf(content));
  }

  private static String checksumOf(byte[] content) {
    return HexFormat.of().formatHex(Hashes.sha256().digest(content));
  }
}
