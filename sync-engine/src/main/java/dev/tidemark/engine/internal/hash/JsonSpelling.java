package dev.tidemark.engine.internal.hash;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Gives JSON one spelling, since databases space it and order its keys each in their own way. */
final class JsonSpelling {
  private static final Pattern TOKEN =
      Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|[-+.\\w]++|\\S", Pattern.DOTALL);
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|.)");
  private static final Pattern NUMBER =
      Pattern.compile("-?\\d{1,999}(\\.\\d{1,999})?([eE][-+]?\\d{1,6})?");

  private JsonSpelling() {}

  /** Returns text that is equal for equal JSON. It is fit to hash, and no JSON itself. */
  static String of(String json) {
    Deque<List<String>> open = new ArrayDeque<>();
    List<String> items = new ArrayList<>();
    for (Matcher tokens = TOKEN.matcher(json); tokens.find(); ) {
      String token = tokens.group();
      if (token.equals("{") || token.equals("[")) {
        open.push(items);
        items = new ArrayList<>();
      } else if ((token.equals("}") || token.equals("]")) && !open.isEmpty()) {
        String closed = token.equals("}") ? "{" + members(items) : "[" + String.join(",", items);
        items = open.pop();
        items.add(closed + token);
      } else if (!token.equals(",") && !token.equals(":")) {
        items.add(scalar(token));
      }
    }
    return open.isEmpty() && items.size() == 1 ? items.getFirst() : json;
  }

  private static String members(List<String> items) {
    return IntStream.range(0, (items.size() + 1) / 2)
        .mapToObj(i -> String.join(":", items.subList(2 * i, Math.min(items.size(), 2 * i + 2))))
        .sorted()
        .collect(joining(","));
  }

  private static String scalar(String token) {
    if (NUMBER.matcher(token).matches()) {
      return new BigDecimal(token).stripTrailingZeros().toString();
    }
    String plain =
        ESCAPE.matcher(token).replaceAll(escape -> Matcher.quoteReplacement(meant(escape)));
    return "#" + plain.length() + plain;
  }

  private static String meant(MatchResult escape) {
    if (escape.group(1) != null) {
      return Character.toString(Integer.parseInt(escape.group(1), 16));
    }
    int control = "bfnrt".indexOf(escape.group().charAt(1));
    return control < 0 ? escape.group().substring(1) : "\b\f\n\r\t".substring(control, control + 1);
  }
}
