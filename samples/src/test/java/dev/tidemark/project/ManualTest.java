package dev.tidemark.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

class ManualTest {
  private static final String COMMON_IMPORTS =
      """
      import java.io.*; import java.math.*; import java.net.*; import java.nio.file.*;
      import java.security.*; import java.sql.*; import java.time.*; import java.util.*;
      import java.util.concurrent.*; import javax.net.ssl.*; import javax.sql.*;
      import io.micrometer.core.instrument.*; import org.junit.jupiter.api.*;
      import static org.assertj.core.api.Assertions.*;
      import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
      import dev.tidemark.testkit.FaultyLink.Call;
      """
          .replace('\n', ' ');

  @Test
  void everyExampleCompiles() throws IOException {
    // Spring is not on this class path, so its examples are cut from a module that has it.
    String springSample =
        Checkout.sources("sample-spring-boot").stream()
            .map(Checkout.Source::text)
            .collect(joining());
    Map<String, String> classes = publicClasses();
    List<JavaFileObject> examples =
        Checkout.pages().stream()
            .flatMap(page -> Example.in(page).stream())
            .filter(example -> !example.isExcerptOf(springSample))
            .map(example -> example.asClass(COMMON_IMPORTS + imports(example, classes)))
            .toList();

    assertThat(examples).hasSizeGreaterThan(10);
    assertThat(errors(examples))
        .as("errors in the manual (Givens lists the variables that examples may assume)")
        .isEmpty();
  }

  @Test
  void aFaultyExampleIsReportedAtItsLine() throws IOException {
    Example example = new Example("page.md", 7, "hub.close();\nhub.shut();\n");
    assertThat(errors(List.of(example.asClass(""))))
        .singleElement()
        .asString()
        .startsWith("page.md:9: ");
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() {
    List<String> broken = new ArrayList<>();
    for (Path page : Checkout.pages()) {
      String prose = Checkout.read(page).replaceAll("(?s)```.*?```", "");
      for (String link : Checkout.find("]\\((?!https?:)([^)\\s]+)\\)", prose)) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        if (!Files.exists(target) || (parts.length > 1 && !anchors(target).contains(parts[1]))) {
          broken.add(page.getFileName() + ": " + link);
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  private static List<String> anchors(Path page) {
    return Checkout.find("(?m)^#+ (.*)", Checkout.read(page)).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  /** Returns the full name of each class that a host may use. The least nested package wins. */
  private static Map<String, String> publicClasses() {
    Map<String, String> classes = new HashMap<>();
    Checkout.publishedSources().stream()
        .filter(source -> !source.className().contains(".internal."))
        .filter(source -> source.text().contains("\npublic "))
        .sorted(Comparator.comparingInt(source -> source.className().split("\\.", -1).length))
        .forEach(source -> classes.putIfAbsent(source.simpleName(), source.className()));
    return classes;
  }

  private static String imports(Example example, Map<String, String> classes) {
    return Stream.concat(
            Stream.of("Scope"), Checkout.find("\\b([A-Z]\\w+)", example.code()).stream())
        .distinct()
        .filter(classes::containsKey)
        .map(name -> "import " + classes.get(name) + ";")
        .collect(joining());
  }

  private static List<String> errors(List<JavaFileObject> sources) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    try (StandardJavaFileManager files = javac.getStandardFileManager(found, Locale.ROOT, UTF_8)) {
      List<String> options = List.of("-proc:none", "--should-stop=ifError=FLOW");
      var _ = ((JavacTask) javac.getTask(null, files, found, options, null, sources)).analyze();
    }
    return found.getDiagnostics().stream()
        .filter(each -> each.getKind() == Diagnostic.Kind.ERROR && !isTheReadersClass(each))
        .map(each ->
            "%s:%d: %s"
                .formatted(
                    each.getSource().getName().substring(1),
                    each.getLineNumber(),
                    each.getMessage(Locale.ROOT).replaceAll("\\s+", " ")))
        .toList();
  }

  /** A class whose name starts with Acme is one that the reader would write. */
  private static boolean isTheReadersClass(Diagnostic<?> error) {
    return error.getMessage(Locale.ROOT).matches("(?s).*symbol: +class Acme.*");
  }
}
