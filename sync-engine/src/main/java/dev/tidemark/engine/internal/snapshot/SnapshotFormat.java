package dev.tidemark.engine.internal.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.StoreException;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.wire.DamagedDataException;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.engine.snapshot.DamagedSnapshotException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The bytes of a snapshot's files. A chunk is one frame of the wire's encoding. The manifest is a
 * line that names the format, one frame, and the SHA-256 of both.
 */
final class SnapshotFormat {
  // The first number changes with the records of this package.
  private static final String FORMAT = "Tidemark snapshot 1." + Wire.VERSION;
  private static final Pattern ANY_FORMAT = Pattern.compile("(Tidemark snapshot [\\d.]+)\n");
  private static final int LONGEST_FORMAT = 40;
  private static final int CHECKSUM_BYTES = 32;

  private SnapshotFormat() {}

  static byte[] encodeManifest(Manifest manifest) {
    byte[] line = (FORMAT + "\n").getBytes(UTF_8);
    byte[] frame = Wire.pack(manifest);
    ByteBuffer out = ByteBuffer.allocate(line.length + frame.length + CHECKSUM_BYTES);
    return out.put(line).put(frame).put(checksumOf(out.array(), out.position())).array();
  }

  static Manifest decodeManifest(byte[] bytes) {
    int end = Math.max(0, bytes.length - CHECKSUM_BYTES);
    if (!Arrays.equals(checksumOf(bytes, end), Arrays.copyOfRange(bytes, end, bytes.length))) {
      throw new DamagedSnapshotException(Manifest.FILE, "fails its checksum");
    }
    Matcher line = ANY_FORMAT.matcher(new String(bytes, 0, Math.min(end, LONGEST_FORMAT), UTF_8));
    if (!line.lookingAt()) {
      throw new DamagedSnapshotException(Manifest.FILE, "names no format");
    }
    if (!line.group(1).equals(FORMAT)) {
      throw new StoreException(
          "The manifest is a %s, and this library reads a %s. Rewrite it, or upgrade Tidemark."
              .formatted(line.group(1), FORMAT),
          null,
          false);
    }
    return unpack(Manifest.FILE, Manifest.class, Arrays.copyOfRange(bytes, line.end(), end));
  }

  static byte[] encodeChanges(List<Change> changes) {
    return Wire.pack(new Batch.Section(0, changes));
  }

  static List<Change> decodeChanges(Chunk chunk, byte[] content) {
    return unpack(chunk.file(), Batch.Section.class, content).changes();
  }

  private static <T extends Record> T unpack(String file, Class<T> type, byte[] frame) {
    try {
      return Wire.unpack(type, frame, Allowance.ofHeap());
    } catch (DamagedDataException e) {
      throw new DamagedSnapshotException(file, "cannot be decoded");
    }
  }

  private static byte[] checksumOf(byte[] bytes, int length) {
    MessageDigest digest = Hashes.sha256();
    digest.update(bytes, 0, length);
    return digest.digest();
  }
}
