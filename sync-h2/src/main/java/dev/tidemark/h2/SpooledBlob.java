package dev.tidemark.h2;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidemark.api.protocol.LargeBytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Blob;
import java.sql.SQLException;

/**
 * A large BLOB in a temporary file, since H2's own handle does not outlive its connection. The file
 * goes when the channel is collected or the process ends, and on Unix it has no name meanwhile.
 */
final class SpooledBlob extends LargeBytes {
  static final int LEAST_BYTES = 8 << 20;

  // A channel copies what it reads through a direct buffer of the same size.
  private static final int MOST_READ = 1 << 16;

  private final FileChannel file;

  private SpooledBlob(FileChannel file, byte[] sha256) throws IOException {
    super(file.size(), sha256);
    this.file = file;
  }

  /** Returns the bytes of a BLOB, or if they are many, a copy of them in a file. */
  static Object read(Blob blob) throws SQLException {
    if (blob.length() < LEAST_BYTES) {
      return blob.getBytes(1, (int) blob.length());
    }
    try (DigestInputStream content =
        new DigestInputStream(blob.getBinaryStream(), MessageDigest.getInstance("SHA-256"))) {
      FileChannel file =
          FileChannel.open(Files.createTempFile("tidemark", null), READ, WRITE, DELETE_ON_CLOSE);
      try {
        content.transferTo(Channels.newOutputStream(file));
        return new SpooledBlob(file, content.getMessageDigest().digest());
      } catch (IOException | RuntimeException e) {
        file.close();
        throw e;
      }
    } catch (IOException | NoSuchAlgorithmException e) {
      throw new SQLException(
          "A BLOB of %d bytes could not be copied to a temporary file (%s). Make room in java.io.tmpdir."
              .formatted(blob.length(), e),
          e);
    }
  }

  @Override
  public InputStream open() {
    return new InputStream() {
      private long position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int read = file.read(ByteBuffer.wrap(bytes, offset, Math.min(length, MOST_READ)), position);
        position += Math.max(0, read);
        return read;
      }
    };
  }
}
