package dev.tidemark.engine.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Version;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what an {@link Encoder} wrote. Damaged input throws an unchecked exception. */
public final class Decoder {
  static final List<Version.Kind> KINDS =
      List.of(
          Version.Kind.BASELINE,
          Version.Kind.WRITE,
          Version.Kind.MERGE,
          Version.Kind.TOUCH_UP,
          Version.Kind.EVICTED);

  static final int HAS_BIRTH = 1;
  static final int HAS_EDITS = 2;
  static final int KIND_SHIFT = 2;

  // About what an item takes on the heap, however few bytes it came in.
  private static final int ITEM_BYTES = 64;
  private static final int VALUE_BYTES = 32;

  private final ByteBuffer buffer;
  private final Allowance allowance;

  public Decoder(byte[] bytes) {
    this(bytes, Allowance.UNLIMITED);
  }

  public Decoder(byte[] bytes, Allowance allowance) {
    this.buffer = ByteBuffer.wrap(bytes);
    this.allowance = allowance;
  }

  public void spend(long bytes) {
    allowance.spend(bytes);
  }

  /** Reads a number of items, each of which will take so much memory. */
  public int items(int bytesEach) {
    int items = length();
    spend((long) items * bytesEach);
    return items;
  }

  public boolean hasMore() {
    return buffer.hasRemaining();
  }

  public long count() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = buffer.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new IllegalArgumentException("A number runs past 64 bits");
  }

  /** Reads a number of items, each of which takes a byte at least. */
  public int length() {
    long length = count();
    if (length < 0 || length > buffer.remaining()) {
      throw new BufferUnderflowException();
    }
    return (int) length;
  }

  public int integer() {
    return Math.toIntExact(count());
  }

  public long signed() {
    long value = count();
    return (value >>> 1) ^ -(value & 1);
  }

  public long fixed() {
    return buffer.getLong();
  }

  public boolean flag() {
    return count() != 0;
  }

  public byte[] bytes() {
    byte[] bytes = new byte[length()];
    buffer.get(bytes);
    return bytes;
  }

  public String text() {
    int length = length();
    String text = new String(buffer.array(), buffer.position(), length, UTF_8);
    buffer.position(buffer.position() + length);
    return text;
  }

  public <T> List<T> list(Supplier<T> reader) {
    List<T> items = new ArrayList<>();
    for (int left = items(ITEM_BYTES); left > 0; left--) {
      items.add(reader.get());
    }
    return items;
  }

  public <T> @Nullable T optional(Supplier<T> reader) {
    return flag() ? reader.get() : null;
  }

  public @Nullable Object[] values() {
    @Nullable Object[] values = new Object[items(VALUE_BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = value();
    }
    return values;
  }

  public @Nullable Object value() {
    return ValueCodec.read(this);
  }

  public ReplicaId replica() {
    return new ReplicaId(fixed());
  }

  public ReplicaId replica(Knowledge vector) {
    int place = integer();
    return place == 0 ? replica() : vector.replicaAt(place - 1);
  }

  public Mark mark() {
    return new Mark(replica(), count(), fixed(), flag() ? fixed() : 0);
  }

  public Knowledge knowledge() {
    return knowledge(items(VALUE_BYTES));
  }

  // By halves, so that a vector of a thousand replicas is not copied a thousand times.
  private Knowledge knowledge(int entries) {
    if (entries <= 1) {
      return entries == 0 ? Knowledge.EMPTY : Knowledge.of(replica(), count());
    }
    return knowledge(entries / 2).join(knowledge(entries - entries / 2));
  }

  public Version version() {
    Knowledge vector = knowledge();
    int form = integer();
    Dot origin = new Dot(replica(vector), count());
    long time = count();
    Dot birth = (form & HAS_BIRTH) == 0 ? null : new Dot(replica(vector), count());
    Map<String, Dot> edits = (form & HAS_EDITS) == 0 ? Map.of() : edits(vector);
    return new Version(vector, origin, time, birth, KINDS.get(form >> KIND_SHIFT), edits);
  }

  private Map<String, Dot> edits(Knowledge vector) {
    Map<String, Dot> edits = new HashMap<>();
    for (int left = items(ITEM_BYTES); left > 0; left--) {
      edits.put(text(), new Dot(replica(vector), count()));
    }
    return edits;
  }
}
