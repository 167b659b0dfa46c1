package dev.tidemark.engine.internal.wire;

import dev.tidemark.engine.internal.codec.Decoder;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The codecs of lists, sets and maps. The last two are written in order, to hash alike. */
final class Containers {
  private static final int ENTRY_BYTES = 96;

  private Containers() {}

  static Codec list(Codec item) {
    return Codec.of(
        Object.class,
        (out, list) -> out.bytes().list((List<?>) list, each -> item.write(out, each)),
        in -> in.bytes().list(() -> item.read(in)));
  }

  static Codec set(Codec item) {
    return Codec.of(
        Object.class,
        (out, set) -> out.bytes().list(sorted((Set<?>) set), each -> item.write(out, each)),
        in -> {
          Set<@Nullable Object> set = new LinkedHashSet<>();
          for (int left = entries(in.bytes()); left > 0; left--) {
            set.add(item.read(in));
          }
          return set;
        });
  }

  static Codec map(Codec key, Codec value) {
    return Codec.of(
        Object.class,
        (out, written) -> {
          Map<?, ?> map = (Map<?, ?>) written;
          out.bytes()
              .list(
                  sorted(map.keySet()),
                  each -> {
                    key.write(out, each);
                    value.write(out, map.get(each));
                  });
        },
        in -> {
          Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
          for (int left = entries(in.bytes()); left > 0; left--) {
            map.put(key.read(in), value.read(in));
          }
          return map;
        });
  }

  private static List<?> sorted(Set<?> keys) {
    return keys.stream().sorted(Comparator.comparing(Object::toString)).toList();
  }

  // Keys that were chosen to share a hash code take time by the square of their number.
  private static int entries(Decoder in) {
    int entries = in.items(ENTRY_BYTES);
    in.spend((long) entries * entries / 4);
    return entries;
  }
}
