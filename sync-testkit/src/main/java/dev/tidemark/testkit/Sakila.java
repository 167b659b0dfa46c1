package dev.tidemark.testkit;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.Scope;
import java.util.List;
import java.util.regex.Pattern;

/** Sakila for PostgreSQL, from {@link SampleData}, as a role that is no superuser can load it. */
public final class Sakila {
  /** Its tables, without those that inherit from {@code payment}. */
  public static final List<String> TABLES =
      List.of(
          ("actor address category city country customer film film_actor film_category inventory"
                  + " language payment rental staff store")
              .split(" "));

  /** The scope of those tables. */
  public static final Scope SCOPE =
      Scope.builder("sakila").tables(TABLES.toArray(String[]::new)).build();

  /** The number of their rows. */
  public static final int ROWS = 46_273;

  private static final Pattern FOR_SUPERUSERS =
      Pattern.compile(
          "(?m)^(SET |GRANT |REVOKE |COMMENT ON SCHEMA|CREATE OR REPLACE PROC|ALTER .* OWNER TO ).*");
  private static final Pattern COPY =
      Pattern.compile("(?ms)^COPY ([^\\n]*) FROM stdin;\\n(.*?)^\\\\\\.$");
  private static final Pattern SET_SEQUENCE = Pattern.compile("SELECT pg_catalog.setval[^;]*");
  private static final String UNCHECKED = "SET LOCAL check_function_bodies = off;";

  private Sakila() {}

  /** Creates its tables and triggers, with no rows. */
  public static void createSchema(TestDatabase postgres) {
    postgres.inTransaction(host -> host.runScript(UNCHECKED + schema()));
  }

  /** Creates and fills it. Constraints come last, since only a superuser may switch them off. */
  public static void load(TestDatabase postgres) {
    String schema = schema();
    String data = SampleData.text("sakila/postgres-sakila-insert-data-using-copy.sql");
    int constraints = schema.lastIndexOf("ALTER TABLE ONLY", schema.indexOf("ADD CONSTRAINT"));
    postgres.inTransaction(host -> {
      host.runScript(UNCHECKED + schema.substring(0, constraints));
      COPY.matcher(data)
          .results()
          .filter(copy -> !copy.group(2).isEmpty())
          .forEach(copy -> host.runScript(insert(copy.group(1), copy.group(2))));
      SET_SEQUENCE.matcher(data).results().forEach(call -> host.execute(call.group()));
      host.runScript(schema.substring(constraints));
    });
  }

  // An escape string reads backslashes as COPY does.
  private static String insert(String target, String rows) {
    return rows.lines()
        .map(row -> "(E'" + row.replace("'", "''").replace("\t", "',E'") + "')")
        .collect(joining(",", "INSERT INTO " + target + " VALUES ", ""))
        .replace("E'\\N'", "NULL");
  }

  private static String schema() {
    return FOR_SUPERUSERS
        .matcher(SampleData.text("sakila/postgres-sakila-schema.sql"))
        .replaceAll("");
  }
}
