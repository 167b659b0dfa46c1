package dev.tidemark.interop.faults;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static dev.tidemark.testkit.Structure.quote;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Filter;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncResult;
import dev.tidemark.testkit.TestDatabase;
import dev.tidemark.testkit.faults.Replicas;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Text that means something to SQL, JDBC, jOOQ or a format string stays text, as the name of a
 * table, column, index, constraint or scope, and as a key, value, default or filter. Turkish has
 * other letter cases, and Egyptian Arabic other digits.
 */
class NamesTest {
  private static final List<String> TEXTS =
      List.of(
          "a'b\"c`d''e\"\"",
          "[x]] ? ?? :p @v $1",
          "{0} {1} {fn now()} {",
          "%s %d %1$s \\ \\'",
          "; DROP TABLE t; --",
          "/* $$ $q$ */ $body$ /*",
          "line\nbreak\r\n\tGO\n",
          "İı Iİ ßẞ 表 😀 \u202Eé",
          "a.b, (c) tidemark");

  private final Locale locale = Locale.getDefault();

  @AfterEach
  void restoreLocale() {
    Locale.setDefault(locale);
  }

  @ParameterizedTest
  @CsvSource({"H2, SQLITE, ar-EG", "SQLITE, POSTGRES, tr-TR", "POSTGRES, H2, tr-TR"})
  void stayText(Kind hub, Kind member, String language) {
    // In the name of an SQLite table, a dot stands for a schema.
    List<String> texts =
        TEXTS.stream().map(text -> hub == Kind.SQLITE ? text.replace(".", "") : text).toList();
    Locale.setDefault(Locale.forLanguageTag(language));
    try (Replicas replicas = Replicas.of(hub.databases(), member.databases(), 1)) {
      Scope.Builder builder = Scope.builder(String.join("", texts));
      for (String text : texts) {
        create(replicas.hub(), text);
        builder.table(
            text,
            table ->
                table
                    .where(Filter.column("v" + text).notEqualTo("out" + text))
                    .mergeColumns()
                    .excludeColumns("x" + text));
        builder.table("c" + text, table -> table.follows(text));
      }
      Scope scope = builder.build();
      replicas.hub().runScript(replicas.hub().provider().provisioningScript(scope));
      replicas.orchestrator(0).synchronize(scope);

      texts.forEach(text -> write(replicas.hub(), replicas.member(0), text));
      SyncResult result = replicas.orchestrator(0).synchronize(scope);

      assertThat(result.conflictCount()).isEqualTo(texts.size());
      assertThat(result.parkedRows()).isZero();
      texts.forEach(text -> check(replicas, text));
      assertThat(replicas.orchestrator(0).verify(scope).differingRows()).isZero();
      for (TestDatabase database : replicas.all()) {
        database.provider().migrate(texts, () -> {});
        database.provider().cleanUp(Duration.ZERO);
      }
      assertThat(replicas.orchestrator(0).synchronize(scope).conflictCount()).isZero();
      replicas.all().forEach(database -> database.provider().forceDeprovision(scope));
      texts.forEach(text -> check(replicas, text));
    }
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "H2, H2, tr-TR",
    "H2, POSTGRES, ar-EG",
    "SQLITE, SQLITE, tr-TR",
    "SQLITE, H2, ar-EG",
    "POSTGRES, POSTGRES, ar-EG",
    "POSTGRES, SQLITE, tr-TR"
  })
  void stayTextBetweenTheOtherProducts(Kind hub, Kind member, String language) {
    stayText(hub, member, language);
  }

  private static void create(TestDatabase hub, String text) {
    hub.execute(
        sql(
            "CREATE TABLE <> (<k> {text(60)} PRIMARY KEY, <v> {text(60)} DEFAULT '', <u> {int} NOT NULL,"
                + " <x> {int}, CONSTRAINT <q> UNIQUE (<u>))",
            text),
        sql(
            "CREATE TABLE <c> (<k> {identity_key}, <p> {text(60)},"
                + " CONSTRAINT <f> FOREIGN KEY (<p>) REFERENCES <> (<k>))",
            text),
        sql("CREATE INDEX <i> ON <c> (<p> DESC)", text));
    for (int row = 1; row <= 3; row++) {
      hub.update(sql("INSERT INTO <> (<k>, <v>, <u>) VALUES (?, 'old', ?)", text), text + row, row);
    }
    hub.update(sql("INSERT INTO <c> (<p>) VALUES (?)", text), text + 1);
  }

  /** A delete, a conflict, a swap of unique values, a default and a generated key. */
  private static void write(TestDatabase hub, TestDatabase member, String text) {
    hub.update(sql("DELETE FROM <> WHERE <k> = ?", text), text + 3);
    hub.update(sql("UPDATE <> SET <v> = ? WHERE <u> = 1", text), "hub" + text);
    member.execute(
        sql("UPDATE <> SET <v> = 'lost', <u> = 9 WHERE <u> = 1", text),
        sql("UPDATE <> SET <u> = 1 WHERE <u> = 2", text),
        sql("UPDATE <> SET <u> = 2 WHERE <u> = 9", text));
    member.update(sql("INSERT INTO <> (<k>, <u>) VALUES (?, 4)", text), text + 4);
    member.update(sql("INSERT INTO <c> (<p>) VALUES (?)", text), text + 4);
  }

  private static void check(Replicas replicas, String text) {
    assertThat(replicas.hub().rows(sql("SELECT <k>, <v> FROM <> ORDER BY <u>", text)))
        .containsExactly(
            List.of(text + 2, "old"), List.of(text + 1, "hub" + text), List.of(text + 4, text));
    assertThatReplicas(replicas.all()).ignoringColumns("x" + text).haveEqualRows(text, "c" + text);
    assertThat(replicas.hub().count(quote("c" + text))).isEqualTo(2);
  }

  /** Puts the text after the letter in each pair of angle brackets, and into the empty default. */
  private static String sql(String template, String text) {
    return Pattern.compile("<(\\w?)>|''")
        .matcher(template)
        .replaceAll(found ->
            Matcher.quoteReplacement(
                found.group(1) == null
                    ? "'" + text.replace("'", "''") + "'"
                    : quote(found.group(1) + text)));
  }
}
