package dev.tidemark.engine.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.Version;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Appends numbers, texts, values and versions to a growing array. */
public final class Encoder {
  private ByteBuffer buffer;

  public Encoder() {
    this(64);
  }

  public Encoder(int capacity) {
    buffer = ByteBuffer.allocate(capacity);
  }

  public byte[] toBytes() {
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  public int size() {
    return buffer.position();
  }

  public void clear() {
    buffer.clear();
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      int capacity = Math.max(buffer.position() + bytes, 2 * buffer.capacity());
      buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
    }
    return buffer;
  }

  /** Writes a number that is usually small and not negative, in 1 to 10 bytes. */
  public void count(long value) {
    ByteBuffer out = room(10);
    for (; (value & ~0x7FL) != 0; value >>>= 7) {
      out.put((byte) (value | 0x80));
    }
    out.put((byte) value);
  }

  public void signed(long value) {
    count((value << 1) ^ (value >> 63));
  }

  public void fixed(long value) {
    room(Long.BYTES).putLong(value);
  }

  public void flag(boolean value) {
    count(value ? 1 : 0);
  }

  public void bytes(byte[] bytes) {
    count(bytes.length);
    room(bytes.length).put(bytes);
  }

  public void text(String text) {
    bytes(text.getBytes(UTF_8));
  }

  public <T> void list(Collection<T> items, Consumer<T> writer) {
    count(items.size());
    items.forEach(writer);
  }

  public <T> void optional(@Nullable T item, Consumer<T> writer) {
    flag(item != null);
    if (item != null) {
      writer.accept(item);
    }
  }

  public void values(@Nullable Object[] values) {
    count(values.length);
    for (Object value : values) {
      value(value);
    }
  }

  public void value(@Nullable Object value) {
    ValueCodec.write(this, value);
  }

  public void replica(ReplicaId replica) {
    fixed(replica.value());
  }

  public void mark(Mark mark) {
    replica(mark.replica());
    count(mark.tick());
    fixed(mark.stamp());
    optional(mark.signature() == 0 ? null : mark.signature(), this::fixed);
  }

  public void knowledge(Knowledge knowledge) {
    count(knowledge.size());
    for (int i = 0; i < knowledge.size(); i++) {
      replica(knowledge.replicaAt(i));
      count(knowledge.tickAt(i));
    }
  }

  public void version(Version version) {
    knowledge(version.vector());
    count(
        (Decoder.KINDS.indexOf(version.kind()) << Decoder.KIND_SHIFT)
            | (version.birth() == null ? 0 : Decoder.HAS_BIRTH)
            | (version.edits().isEmpty() ? 0 : Decoder.HAS_EDITS));
    dot(version.origin(), version.vector());
    count(version.time());
    if (version.birth() != null) {
      dot(version.birth(), version.vector());
    }
    if (!version.edits().isEmpty()) {
      list(
          version.edits().entrySet(),
          edit -> {
            text(edit.getKey());
            dot(edit.getValue(), version.vector());
          });
    }
  }

  private void dot(Dot dot, Knowledge vector) {
    replica(dot.replica(), vector);
    count(dot.tick());
  }

  /** Writes a replica as its place in a vector, where it nearly always is. */
  public void replica(ReplicaId replica, Knowledge vector) {
    for (int i = 0; i < vector.size(); i++) {
      if (vector.replicaAt(i).equals(replica)) {
        count(i + 1L);
        return;
      }
    }
    count(0);
    replica(replica);
  }
}
