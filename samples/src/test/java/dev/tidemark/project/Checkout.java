package dev.tidemark.project;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The project's own files. Tests run in their module's folder. */
final class Checkout {
  static final Path ROOT = Path.of("").toAbsolutePath().getParent();

  private Checkout() {}

  static List<String> modules() {
    return find("<module>(.+?)</module>", read(ROOT.resolve("pom.xml")));
  }

  static List<String> publishedModules() {
    return modules().stream().filter(module -> module.startsWith("sync-")).toList();
  }

  static String pom(String module) {
    return read(ROOT.resolve(module).resolve("pom.xml"));
  }

  static List<Source> sources(String module) {
    Path top = ROOT.resolve(module).resolve("src/main/java");
    return files(top, ".java").stream()
        .map(file -> top.relativize(file).toString())
        .map(file ->
            new Source(
                file.replace(".java", "").replaceAll("[/\\\\]", "."), read(top.resolve(file))))
        .toList();
  }

  static List<Source> publishedSources() {
    return publishedModules().stream().flatMap(module -> sources(module).stream()).toList();
  }

  static List<Path> pages() {
    return Stream.concat(
            Stream.of(ROOT.resolve("README.md"), ROOT.resolve("CONTRIBUTING.md")),
            files(ROOT.resolve("docs"), ".md").stream())
        .toList();
  }

  static List<Path> files(Path folder, String ending) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String read(Path file) {
    try {
      return Files.readString(file).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the first group of each match. */
  static List<String> find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }

  record Source(String className, String text) {
    String packageName() {
      return className.substring(0, className.lastIndexOf('.'));
    }

    String simpleName() {
      return className.substring(className.lastIndexOf('.') + 1);
    }

    /** Returns the other packages whose classes it names, in an import or in full. */
    List<String> usedPackages() {
      return find("\\b((?:dev|org|com|io|net|java|javax|jakarta)(?:\\.[a-z0-9]++)++)\\.[A-Z]", text)
          .stream()
          .filter(used -> !used.equals(packageName()))
          .distinct()
          .toList();
    }
  }
}
