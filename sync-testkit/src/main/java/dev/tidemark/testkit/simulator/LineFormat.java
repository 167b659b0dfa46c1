package dev.tidemark.testkit.simulator;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Writes a line as {@code Write at=1 action=DELETE}, leaving out what is plainest. */
final class LineFormat {
  private static final Map<String, Class<?>> KINDS =
      Stream.of(Line.class, Line.Step.class)
          .flatMap(type -> Stream.of(type.getPermittedSubclasses()))
          .filter(Class::isRecord)
          .collect(toMap(Class::getSimpleName, identity()));

  private LineFormat() {}

  static String print(Line line) {
    StringJoiner words = new StringJoiner(" ").add(line.getClass().getSimpleName());
    for (RecordComponent component : line.getClass().getRecordComponents()) {
      try {
        Object value = component.getAccessor().invoke(line);
        if (!value.equals(plainest(component.getType()))) {
          words.add(component.getName() + "=" + value);
        }
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(e.getMessage(), e);
      }
    }
    return words.toString();
  }

  static Line parse(String text) {
    List<String> words = List.of(text.strip().split("[ =]+", -1));
    Class<?> kind = KINDS.get(words.getFirst());
    if (kind == null || words.size() % 2 == 0) {
      throw new IllegalArgumentException(
          "A line is one of " + KINDS.keySet() + " and then name=value pairs, not: " + text);
    }
    Map<String, String> given = new HashMap<>();
    for (int i = 1; i < words.size(); i += 2) {
      given.put(words.get(i), words.get(i + 1));
    }
    RecordComponent[] components = kind.getRecordComponents();
    Object[] values = new Object[components.length];
    for (int i = 0; i < values.length; i++) {
      String value = given.remove(components[i].getName());
      Class<?> type = components[i].getType();
      values[i] = value == null ? plainest(type) : parse(type, value);
    }
    if (!given.isEmpty()) {
      throw new IllegalArgumentException("Unknown names " + given.keySet() + " in: " + text);
    }
    try {
      return (Line) kind.getDeclaredConstructors()[0].newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static Object parse(Class<?> type, String value) {
    if (type == int.class) {
      return Integer.valueOf(value);
    }
    Object[] choices = type.isEnum() ? type.getEnumConstants() : new Object[] {false, true};
    return Stream.of(choices)
        .filter(choice -> choice.toString().equals(value))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException(value + " is none of " + Arrays.toString(choices)));
  }

  private static Object plainest(Class<?> type) {
    if (type.isEnum()) {
      return type.getEnumConstants()[0];
    }
    return type == int.class ? (Object) 0 : (Object) false;
  }
}
