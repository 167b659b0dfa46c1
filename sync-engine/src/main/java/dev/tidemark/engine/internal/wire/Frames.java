package dev.tidemark.engine.internal.wire;

import dev.tidemark.engine.internal.codec.Allowance;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;

/**
 * Compresses bytes into a frame that tells its own length: the compressed length, a CRC-32C of the
 * rest, the original length, and one LZ4 block.
 */
public final class Frames {
  // Pure Java, with bounds checked: the input may be anyone's.
  private static final LZ4Factory LZ4 = LZ4Factory.safeInstance();
  private static final int CHECKED_FROM = 2 * Integer.BYTES;
  private static final int HEAD = 3 * Integer.BYTES;
  private static final int BEST_RATIO = 255;

  private Frames() {}

  public static byte[] pack(byte[] content) {
    int room = LZ4.fastCompressor().maxCompressedLength(content.length);
    byte[] frame = new byte[HEAD + room];
    int length = LZ4.fastCompressor().compress(content, 0, content.length, frame, HEAD, room);
    ByteBuffer head = ByteBuffer.wrap(frame).putInt(0, length).putInt(CHECKED_FROM, content.length);
    head.putInt(Integer.BYTES, checksum(frame, HEAD + length));
    return Arrays.copyOf(frame, HEAD + length);
  }

  /**
   * Reads one frame and checks it, but leaves it packed.
   *
   * @throws EOFException if the stream ends first
   */
  public static byte[] read(InputStream in, Allowance allowance) throws IOException {
    byte[] head = new byte[HEAD];
    fill(in, head, 0);
    int length = ByteBuffer.wrap(head).getInt();
    if (length < 0 || length > Integer.MAX_VALUE - 2 * HEAD) {
      throw new DamagedDataException("its length is impossible", null);
    }
    allowance.spend(length);
    byte[] frame = Arrays.copyOf(head, HEAD + length);
    fill(in, frame, HEAD);
    check(frame);
    return frame;
  }

  public static byte[] unpack(byte[] frame, Allowance allowance) {
    check(frame);
    int length = ByteBuffer.wrap(frame).getInt(CHECKED_FROM);
    if (length < 0 || length / BEST_RATIO > frame.length) {
      throw new DamagedDataException("its length is impossible", null);
    }
    allowance.spend(length);
    byte[] content = new byte[length];
    try {
      if (LZ4.safeDecompressor().decompress(frame, HEAD, frame.length - HEAD, content, 0)
          != length) {
        throw new DamagedDataException("it is shorter than it says", null);
      }
    } catch (LZ4Exception | IndexOutOfBoundsException e) {
      throw new DamagedDataException("it cannot be decompressed", e);
    }
    return content;
  }

  private static void check(byte[] frame) {
    ByteBuffer head = ByteBuffer.wrap(frame);
    if (frame.length < HEAD || head.getInt() != frame.length - HEAD) {
      throw new DamagedDataException("it is not as long as it says", null);
    }
    if (head.getInt() != checksum(frame, frame.length)) {
      throw new DamagedDataException("its checksum is wrong", null);
    }
  }

  private static void fill(InputStream in, byte[] bytes, int from) throws IOException {
    if (in.readNBytes(bytes, from, bytes.length - from) < bytes.length - from) {
      throw new EOFException("The message is cut short");
    }
  }

  private static int checksum(byte[] frame, int end) {
    CRC32C checksum = new CRC32C();
    checksum.update(frame, CHECKED_FROM, end - CHECKED_FROM);
    return (int) checksum.getValue();
  }
}
