package dev.tidemark.interop.faults;

import static dev.tidemark.interop.faults.Accounts.number;

import dev.tidemark.api.Row;
import java.util.stream.Stream;

/** An entry of a {@link Clerk}'s journal. */
record Write(int token, int id, int replaced, boolean deletes) {
  static Write of(Row entry) {
    return new Write(
        number(entry, "token"),
        number(entry, "id"),
        number(entry, "replaced"),
        number(entry, "deletes") == 1);
  }

  static Write parse(String text) {
    int[] words = Stream.of(text.split(" ", -1)).mapToInt(Integer::parseInt).toArray();
    return new Write(words[0], words[1], words[2], words[3] == 1);
  }

  String text() {
    return token + " " + id + " " + replaced + " " + (deletes ? 1 : 0);
  }
}
