package dev.tidemark.engine.internal.wire;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.SyncException;
import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import java.util.HashMap;

/**
 * Turns records into bytes and back. A record is its components in order, so the declarations are
 * the format. The bytes name no classes: the reader says which type it expects, and as no such type
 * contains itself, nesting is bounded. Equal records give equal bytes in every process.
 */
public final class Wire {
  /** Changes whenever a record that travels does. */
  public static final int VERSION = 1;

  private Wire() {}

  /** Returns a record as one {@link Frames frame}. */
  public static byte[] pack(Record message) {
    return pack(message, SharedVectors.none());
  }

  public static byte[] pack(Record message, SharedVectors vectors) {
    return Frames.pack(encode(message, vectors));
  }

  /**
   * Returns the record in a frame.
   *
   * @throws DamagedDataException if it holds no such record
   */
  public static <T extends Record> T unpack(Class<T> type, byte[] frame, Allowance allowance) {
    return unpack(type, frame, allowance, SharedVectors.none());
  }

  public static <T extends Record> T unpack(
      Class<T> type, byte[] frame, Allowance allowance, SharedVectors vectors) {
    Codec codec = Codecs.of(type);
    Decoder in = new Decoder(Frames.unpack(frame, allowance), allowance);
    Object message;
    try {
      message = codec.read(new Codec.Input(in, vectors, new HashMap<>()));
    } catch (SyncException e) {
      throw e;
    } catch (RuntimeException e) {
      // The cause's own message may quote the data.
      throw new DamagedDataException(
          "it holds no valid " + type.getSimpleName() + " (" + e.getClass().getSimpleName() + ")",
          null);
    }
    if (in.hasMore()) {
      throw new DamagedDataException("it goes on past its end", null);
    }
    return type.cast(requireNonNull(message));
  }

  /** Returns a record's bytes, neither compressed nor framed. */
  public static byte[] encode(Record message) {
    return encode(message, SharedVectors.none());
  }

  private static byte[] encode(Record message, SharedVectors vectors) {
    Encoder out = new Encoder(256);
    Codecs.of(message.getClass()).write(new Codec.Output(out, vectors, new HashMap<>()), message);
    return out.toBytes();
  }
}
