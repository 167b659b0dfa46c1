package dev.tidemark.h2.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tidemark.engine.dialect.Capture;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a trigger logs and ignores. H2's triggers take no arguments, so these stand in
 * the log's comment, each name URL-encoded.
 *
 * @param logged the host's column for each of the log's, the key's aside
 * @param known the columns that the table had when the trigger was made
 */
public record CaptureSettings(Map<String, String> logged, Set<String> ignored, List<String> known) {
  private static final String KNOWN = "known";

  public static String write(Capture capture) {
    Stream<String> logged =
        IntStream.range(capture.logKeyColumns().size(), capture.loggedColumns().size())
            .mapToObj(i ->
                capture.logValueColumns().get(i)
                    + "="
                    + URLEncoder.encode(capture.loggedColumns().get(i), UTF_8));
    Stream<String> ignored =
        capture.ignored().stream().sorted().map(name -> "=" + URLEncoder.encode(name, UTF_8));
    Stream<String> known =
        capture.table().columnNames().stream()
            .map(name -> KNOWN + "=" + URLEncoder.encode(name, UTF_8));
    return Stream.of(logged, ignored, known).flatMap(parts -> parts).collect(joining("&"));
  }

  static CaptureSettings read(@Nullable String comment) {
    CaptureSettings settings =
        new CaptureSettings(new LinkedHashMap<>(), new HashSet<>(), new ArrayList<>());
    for (String part :
        comment == null || comment.isEmpty() ? new String[0] : comment.split("&", -1)) {
      int equals = part.indexOf('=');
      String column = URLDecoder.decode(part.substring(equals + 1), UTF_8);
      if (equals == 0) {
        settings.ignored.add(column);
      } else if (part.startsWith(KNOWN + "=")) {
        settings.known.add(column);
      } else {
        settings.logged.put(part.substring(0, equals), column);
      }
    }
    return settings;
  }
}
