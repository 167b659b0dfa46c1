package dev.tidemark.testkit;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Public sample databases, read from the folder that the system property {@code tidemark.data}
 * names. A test whose script is not there is skipped.
 */
public final class SampleData {
  /** Chinook's tables, as its script for PostgreSQL names them. */
  public static final List<String> CHINOOK_TABLES =
      List.of(
          "album artist customer employee genre invoice invoice_line media_type playlist playlist_track track"
              .split(" "));

  /** The number of Chinook's rows. */
  public static final int CHINOOK_ROWS = 15_607;

  private static final Pattern GO = Pattern.compile("(?im)^[ \\t]*GO[ \\t]*$");
  private static final Pattern ABOUT_DATABASES =
      Pattern.compile(
          "(?im)^\\s*(?:(?:CREATE|DROP|ALTER)\\s+DATABASE\\b|USE\\s+\\S+\\s*$|\\\\c\\s).*$"
              + "|^.*\\bsp_dboption\\b.*$");

  private SampleData() {}

  /** Loads Chinook into PostgreSQL or H2, which runs the same script once its dates have dashes. */
  public static void loadChinook(TestDatabase database) {
    database.runScript(
        script("chinook/Chinook_PostgreSql.sql")
            .replaceAll("'(\\d{4})/(\\d\\d?)/(\\d\\d?)'", "'$1-$2-$3'"));
  }

  /** Returns a file's text, with line feeds and without a byte-order mark. */
  public static String text(String file) {
    Path path = Path.of(System.getProperty("tidemark.data", "."), file);
    assumeTrue(Files.exists(path), () -> path + " is missing. Set the property tidemark.data.");
    try {
      return Files.readString(path).replace("\uFEFF", "").replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a script without the one-line statements that make, drop or choose a database. */
  public static String script(String file) {
    return ABOUT_DATABASES.matcher(text(file)).replaceAll("");
  }

  /**
   * Returns a T-SQL script's batches, without those that make, drop, alter or choose a database.
   */
  public static List<String> batches(String file) {
    return GO.splitAsStream(text(file))
        .filter(batch -> !batch.isBlank() && !ABOUT_DATABASES.matcher(batch).find())
        .toList();
  }
}
