package dev.tidemark.engine.internal.wire;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes and reads the values of one declared type. */
record Codec(
    BiConsumer<Output, @Nullable Object> writer, Function<Input, @Nullable Object> reader) {

  static <T> Codec of(Class<T> type, BiConsumer<Output, T> writer, Function<Input, T> reader) {
    return new Codec(
        (out, value) -> writer.accept(out, type.cast(requireNonNull(value))),
        in -> requireNonNull(reader.apply(in)));
  }

  /** Returns the codec of a type that needs nothing but its own bytes. */
  static <T> Codec plain(
      Class<T> type, BiConsumer<Encoder, T> writer, Function<Decoder, T> reader) {
    return of(type, (out, value) -> writer.accept(out.bytes, value), in -> reader.apply(in.bytes));
  }

  void write(Output out, @Nullable Object value) {
    writer.accept(out, value);
  }

  @Nullable Object read(Input in) {
    return reader.apply(in);
  }

  Codec orNull() {
    return new Codec(
        (out, value) -> out.bytes.optional(value, present -> write(out, present)),
        in -> in.bytes.flag() ? read(in) : null);
  }

  /** Returns a codec that writes each distinct value once in a message, and then its number. */
  Codec numbered(Class<?> type) {
    return of(
        Object.class,
        (out, value) -> {
          Map<Object, Integer> seen = out.seen.computeIfAbsent(type, _ -> new HashMap<>());
          Integer number = seen.putIfAbsent(value, seen.size() + 1);
          out.bytes.count(number == null ? 0 : number);
          if (number == null) {
            write(out, value);
          }
        },
        in -> {
          List<Object> seen = in.seen.computeIfAbsent(type, _ -> new ArrayList<>());
          int number = in.bytes.integer();
          if (number == 0) {
            seen.add(requireNonNull(read(in)));
          }
          return seen.get((number == 0 ? seen.size() : number) - 1);
        });
  }

  /** One message that is being written. */
  record Output(Encoder bytes, SharedVectors vectors, Map<Class<?>, Map<Object, Integer>> seen) {}

  /** One message that is being read. */
  record Input(Decoder bytes, SharedVectors vectors, Map<Class<?>, List<Object>> seen) {}
}
