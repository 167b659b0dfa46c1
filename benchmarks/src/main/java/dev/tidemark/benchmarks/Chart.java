package dev.tidemark.benchmarks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A bar for each contender, in a panel for each workload and database. Each has its own scale. */
final class Chart {
  private static final int PANEL_WIDTH = 440;
  private static final int LABEL_WIDTH = 150;
  private static final int BAR_WIDTH = 210;
  private static final int LINE = 20;

  private final StringBuilder body = new StringBuilder();

  private Chart() {}

  /** Returns the SVG. A later figure replaces an earlier one of the same contest. */
  static String of(List<Median> medians) {
    List<String> databases = medians.stream().map(Median::database).distinct().toList();
    Chart chart = new Chart();
    int top = LINE / 2;
    for (String title : medians.stream().map(Chart::title).distinct().toList()) {
      int bottom = top;
      for (int column = 0; column < databases.size(); column++) {
        Map<String, Median> bars = new LinkedHashMap<>();
        for (Median each : medians) {
          if (title(each).equals(title) && each.database().equals(databases.get(column))) {
            bars.put(each.contender(), each);
          }
        }
        int left = LINE / 2 + column * PANEL_WIDTH;
        bottom = Math.max(bottom, chart.panel(List.copyOf(bars.values()), left, top));
      }
      top = bottom + LINE / 2;
    }
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
    <rect width="100%%" height="100%%" fill="white"/>
    %s</svg>
    """
        .formatted(databases.size() * PANEL_WIDTH, top, chart.body);
  }

  private static String title(Median median) {
    return median.workload().label()
        + (median.shape().equals("mixed") ? "" : ", " + median.shape());
  }

  /** Draws a panel, and returns where it ends. */
  private int panel(List<Median> bars, int left, int top) {
    if (bars.isEmpty()) {
      return top;
    }
    double longest = bars.stream().mapToDouble(Median::value).max().orElseThrow();
    int y = top + LINE;
    text(left, y, "bold", bars.getFirst().database() + ": " + title(bars.getFirst()));
    for (Median bar : bars) {
      y += LINE;
      long width = Math.max(1, Math.round(BAR_WIDTH * bar.value() / longest));
      text(left, y, "normal", bar.contender());
      body.append(
          "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"14\" fill=\"%s\"/>\n"
              .formatted(left + LABEL_WIDTH, y - 12, width, colour(bar.contender())));
      text(left + LABEL_WIDTH + width + 6, y, "normal", bar.workload().unit().format(bar.value()));
    }
    return y;
  }

  private void text(long x, int y, String weight, String text) {
    body.append(
        "<text x=\"%d\" y=\"%d\" font-weight=\"%s\">%s</text>\n".formatted(x, y, weight, text));
  }

  private static String colour(String contender) {
    return contender.startsWith("tidemark")
        ? "#1f77b4"
        : contender.equals("floor") ? "#999" : "#e08a2c";
  }
}
