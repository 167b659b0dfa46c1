package dev.tidemark.engine.internal.wire;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.engine.internal.codec.Decoder;
import dev.tidemark.engine.internal.codec.Encoder;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives each type's codec from its declaration. */
final class Codecs {
  private static final Map<Class<?>, Codec> BUILT_IN =
      Map.ofEntries(
          Map.entry(boolean.class, Codec.plain(Boolean.class, Encoder::flag, Decoder::flag)),
          Map.entry(
              int.class,
              Codec.plain(
                  Integer.class,
                  (out, number) -> out.signed(number),
                  in -> Math.toIntExact(in.signed()))),
          Map.entry(long.class, Codec.plain(Long.class, Encoder::signed, Decoder::signed)),
          Map.entry(Long.class, Codec.plain(Long.class, Encoder::signed, Decoder::signed)),
          Map.entry(String.class, Codec.plain(String.class, Encoder::text, Decoder::text)),
          Map.entry(
              Object.class,
              Codec.plain(Object.class, Encoder::value, in -> requireNonNull(in.value()))),
          Map.entry(
              BitSet.class,
              Codec.plain(
                  BitSet.class,
                  (out, bits) -> out.bytes(bits.toByteArray()),
                  in -> BitSet.valueOf(in.bytes()))),
          Map.entry(
              ReplicaId.class, Codec.plain(ReplicaId.class, Encoder::replica, Decoder::replica)),
          Map.entry(Mark.class, Codec.plain(Mark.class, Encoder::mark, Decoder::mark)),
          Map.entry(
              Batch.Section.class,
              Codec.plain(Batch.Section.class, Sections::write, Sections::read)),
          Map.entry(
              Knowledge.class,
              Codec.of(
                      Knowledge.class,
                      (out, vector) -> out.vectors().write(out.bytes(), vector),
                      in -> in.vectors().read(in.bytes()))
                  .numbered(Knowledge.class)));

  private static final ClassValue<Codec> DERIVED =
      new ClassValue<>() {
        @Override
        protected Codec computeValue(Class<?> type) {
          if (type.isEnum()) {
            List<?> constants = List.of(type.getEnumConstants());
            return Codec.plain(
                Object.class,
                (out, constant) -> out.count(constants.indexOf(constant)),
                in -> constants.get(in.integer()));
          }
          if (type.isRecord()) {
            // Tables that sync together mostly stand alike, so a thousand cost little more than
            // one.
            return type == TableState.class ? ofRecord(type).numbered(type) : ofRecord(type);
          }
          if (type.isSealed()) {
            return ofSealed(type);
          }
          throw new IllegalArgumentException(type + " cannot be part of a message");
        }
      };

  private Codecs() {}

  static Codec of(Class<?> type) {
    Codec builtIn = BUILT_IN.get(type);
    return builtIn != null ? builtIn : DERIVED.get(type);
  }

  private static Codec of(AnnotatedType declared) {
    Codec codec =
        declared instanceof AnnotatedParameterizedType generic
            ? ofContainer(generic)
            : of((Class<?>) declared.getType());
    return declared.isAnnotationPresent(Nullable.class) ? codec.orNull() : codec;
  }

  private static Codec ofContainer(AnnotatedParameterizedType declared) {
    Object container = ((ParameterizedType) declared.getType()).getRawType();
    List<Codec> items =
        Stream.of(declared.getAnnotatedActualTypeArguments()).map(Codecs::of).toList();
    if (container.equals(List.class)) {
      return Containers.list(items.get(0));
    } else if (container.equals(Set.class)) {
      return Containers.set(items.get(0));
    } else if (container.equals(Map.class)) {
      return Containers.map(items.get(0), items.get(1));
    }
    throw new IllegalArgumentException(declared + " cannot be part of a message");
  }

  private static Codec ofRecord(Class<?> type) {
    List<RecordComponent> components = List.of(type.getRecordComponents());
    List<Codec> codecs = components.stream().map(each -> of(each.getAnnotatedType())).toList();
    List<Method> accessors = components.stream().map(RecordComponent::getAccessor).toList();
    Class<?>[] types = components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new);
    Constructor<?> constructor = reflect(() -> type.getDeclaredConstructor(types));
    constructor.setAccessible(true);
    accessors.forEach(accessor -> accessor.setAccessible(true));
    return Codec.of(
        Object.class,
        (out, value) -> {
          for (int i = 0; i < codecs.size(); i++) {
            Method accessor = accessors.get(i);
            codecs.get(i).write(out, reflect(() -> accessor.invoke(value)));
          }
        },
        in -> {
          @Nullable Object[] values = new Object[codecs.size()];
          for (int i = 0; i < values.length; i++) {
            values[i] = codecs.get(i).read(in);
          }
          return reflect(() -> constructor.newInstance(values));
        });
  }

  private static Codec ofSealed(Class<?> type) {
    Map<String, Codec> cases = new HashMap<>();
    casesOf(type).forEach(each -> cases.put(each.getSimpleName(), of(each)));
    return Codec.of(
        Object.class,
        (out, value) -> {
          out.bytes().text(value.getClass().getSimpleName());
          of(value.getClass()).write(out, value);
        },
        in -> requireNonNull(requireNonNull(cases.get(in.bytes().text())).read(in)));
  }

  private static Stream<Class<?>> casesOf(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(Codecs::casesOf)
        : Stream.of(type);
  }

  private static <T> T reflect(Reflection<T> call) {
    try {
      return call.run();
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("A record refused its components", e);
    }
  }

  private interface Reflection<T> {
    T run() throws ReflectiveOperationException;
  }
}
