package dev.tidemark.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.engine.value.MisfitException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Spells JSON as {@code jsonb} gives it back, so that equal content compares as equal. */
final class Jsonb {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(1000)
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNumberLength(PostgresMapping.MAX_WHOLE_DIGITS + PostgresMapping.MAX_SCALE + 2)
                  .build())
          .build();
  private static final Comparator<byte[]> KEY_ORDER =
      Comparator.<byte[]>comparingInt(key -> key.length).thenComparing(Arrays::compareUnsigned);

  private Jsonb() {}

  static String normalised(String json) throws MisfitException {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), json)) {
      if (parser.nextToken() != null) {
        String value = value(parser);
        if (parser.nextToken() == null) {
          return value;
        }
      }
      throw new MisfitException("is not one JSON value");
    } catch (JacksonException | NumberFormatException e) {
      throw new MisfitException("is not valid JSON, or is nested more than 1,000 deep");
    }
  }

  private static String value(JsonParser parser) throws MisfitException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(parser);
      case START_ARRAY -> array(parser);
      case VALUE_STRING -> string(parser.getString());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
          PostgresMapping.numeric(parser.getDecimalValue()).toPlainString();
      default -> parser.getString();
    };
  }

  private static String object(JsonParser parser) throws MisfitException {
    Map<byte[], String> members = new TreeMap<>(KEY_ORDER);
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = parser.currentName();
      parser.nextToken();
      if (members.put(key.getBytes(UTF_8), string(key) + ": " + value(parser)) != null) {
        throw new MisfitException("repeats a key in a JSON object, and jsonb would drop one");
      }
    }
    return "{" + String.join(", ", members.values()) + "}";
  }

  private static String array(JsonParser parser) throws MisfitException {
    StringJoiner elements = new StringJoiner(", ", "[", "]");
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      elements.add(value(parser));
    }
    return elements.toString();
  }

  private static String string(String text) throws MisfitException {
    PostgresMapping.checkText(text);
    StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int escape = "\"\\\b\f\n\r\t".indexOf(c);
      if (escape >= 0) {
        quoted.append('\\').append("\"\\bfnrt".charAt(escape));
      } else if (c < ' ') {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }
}
