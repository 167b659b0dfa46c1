package dev.tidemark.sqlite.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A piece of a CREATE statement, for what SQLite's pragmas do not tell. */
final class SqlText {
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (--[^\\n]*+ | /\\*.*?(?:\\*/|$))
          | (?:'[^']*+')++ | (?:"[^"]*+")++ | (?:`[^`]*+`)++ | \\[[^]]*+]
          | [\\w$[^\\p{ASCII}]]++ | \\S
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  private final String source;
  private final List<Token> tokens;

  private SqlText(String source, List<Token> tokens) {
    this.source = source;
    this.tokens = tokens;
  }

  static SqlText of(String sql) {
    return new SqlText(
        sql,
        TOKEN
            .matcher(sql)
            .results()
            .filter(match -> match.group(1) == null)
            .map(match -> new Token(match.group(), match.start(), match.end()))
            .toList());
  }

  boolean has(String... words) {
    return find(true, words) >= 0;
  }

  /** Returns what follows some words that stand outside all parentheses, or nothing. */
  SqlText after(String... words) {
    int found = find(false, words);
    return slice(found < 0 ? tokens.size() : found + words.length, tokens.size());
  }

  /** Returns the items between the first pair of parentheses. */
  List<SqlText> items() {
    List<SqlText> items = new ArrayList<>();
    int start = find(true, "(") + 1;
    for (int i = start, depth = 1; start > 0 && depth > 0 && i < tokens.size(); i++) {
      depth += tokens.get(i).depthChange();
      if (depth == 0 || (depth == 1 && tokens.get(i).is(","))) {
        items.add(slice(start, i));
        start = i + 1;
      }
    }
    return items;
  }

  String firstWord() {
    return tokens.isEmpty() ? "" : tokens.getFirst().text();
  }

  /** Returns an index's term without its ASC or DESC. */
  SqlText unordered() {
    int last = tokens.size() - 1;
    return tokens.get(last).is("asc") || tokens.get(last).is("desc") ? slice(0, last) : this;
  }

  /** Returns whether a name stands anywhere in it, quoted or not. */
  boolean mentions(String name) {
    return tokens.stream().anyMatch(token -> token.unquoted().equalsIgnoreCase(name));
  }

  @Override
  public String toString() {
    return tokens.isEmpty()
        ? ""
        : source.substring(tokens.getFirst().start(), tokens.getLast().end());
  }

  private int find(boolean atAnyDepth, String... words) {
    for (int i = 0, depth = 0; i + words.length <= tokens.size(); i++) {
      int start = i;
      if ((atAnyDepth || depth == 0)
          && IntStream.range(0, words.length).allMatch(n -> tokens.get(start + n).is(words[n]))) {
        return i;
      }
      depth += tokens.get(i).depthChange();
    }
    return -1;
  }

  private SqlText slice(int from, int to) {
    return new SqlText(source, tokens.subList(from, to));
  }

  private record Token(String text, int start, int end) {
    boolean is(String word) {
      return text.equalsIgnoreCase(word);
    }

    int depthChange() {
      return is("(") ? 1 : is(")") ? -1 : 0;
    }

    String unquoted() {
      String quote = text.substring(0, 1);
      if (!"\"`[".contains(quote) || text.length() < 2) {
        return text;
      }
      String inner = text.substring(1, text.length() - 1);
      return quote.equals("[") ? inner : inner.replace(quote + quote, quote);
    }
  }
}
