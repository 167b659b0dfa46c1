package dev.tidemark.project;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.project.Checkout.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BoundariesTest {
  private static final String ENGINE = "dev.tidemark.engine";

  static List<String> published() {
    return Checkout.publishedModules();
  }

  @Test
  void theApiNeedsOnlyTheJdkAndJSpecifyAndNoJdbc() {
    assertNoUse("sync-api", used -> !within(used, "dev.tidemark.api", "java", "org.jspecify"));
    assertNoUse("sync-api", used -> within(used, "java.sql"));
  }

  @Test
  void theEngineKnowsNoDatabaseAndNoTransport() {
    assertNoUse(
        "sync-engine",
        used ->
            within(used, "org.h2", "org.postgresql", "org.sqlite", "com.microsoft", "java.net.http")
                || (within(used, "dev.tidemark") && !within(used, "dev.tidemark.api", ENGINE)));
  }

  @Test
  void theOrchestratorSpeaksOnlyTheProtocol() {
    assertNoUse(
        Checkout.sources("sync-engine").stream()
            .filter(source -> source.packageName().equals(ENGINE))
            .toList(),
        used ->
            within(
                used,
                "java.sql",
                "org.jooq",
                ENGINE + ".dialect",
                ENGINE + ".jdbc",
                ENGINE + ".internal.admin",
                ENGINE + ".internal.apply",
                ENGINE + ".internal.read",
                ENGINE + ".internal.store"));
  }

  @Test
  void theDialectInterfaceShowsNoInternals() {
    assertNoUse(
        Checkout.sources("sync-engine").stream()
            .filter(source -> within(source.packageName(), ENGINE + ".dialect"))
            .toList(),
        used -> within(used, ENGINE + ".internal", ENGINE + ".jdbc"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sync-h2", "sync-postgresql", "sync-sqlite", "sync-sqlserver"})
  void aDatabaseModuleMakesNoSyncDecisions(String module) {
    // Of the protocol, a dialect needs only this type of value.
    String value = "dev.tidemark.api.protocol.LargeBytes";
    assertNoUse(
        Checkout.sources(module).stream()
            .map(source -> new Source(source.className(), source.text().replace(value, "")))
            .toList(),
        used ->
            within(used, "dev.tidemark")
                && !used.equals("dev.tidemark.api")
                && !within(
                    used,
                    packageOf(module),
                    "dev.tidemark.api.schema",
                    ENGINE + ".dialect",
                    ENGINE + ".jdbc",
                    ENGINE + ".value"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"samples", "sync-micrometer", "sync-testkit"})
  void whatHostsCanWriteThemselvesUsesNoInternals(String module) {
    assertNoUse(module, used -> within(used, "dev.tidemark") && used.contains(".internal"));
  }

  @ParameterizedTest
  @MethodSource("published")
  void aModuleIsNamedAfterThePackageThatHoldsAllItsCode(String module) {
    assertThat(Checkout.find("<module.name>(.*)<", Checkout.pom(module)))
        .containsExactly(packageOf(module));
    assertThat(Checkout.sources(module))
        .extracting(Source::packageName)
        .allMatch(name -> within(name, packageOf(module)));
  }

  @Test
  void everyPackageIsNullMarked() {
    List<Source> sources = Checkout.publishedSources();
    Set<String> marked =
        sources.stream()
            .filter(source -> source.simpleName().equals("package-info"))
            .filter(source -> source.text().contains("@NullMarked"))
            .map(Source::packageName)
            .collect(toSet());
    assertThat(sources.stream().map(Source::packageName).distinct()).allMatch(marked::contains);
  }

  @Test
  void theBomListsEveryPublishedModuleAtTheProjectsVersion() {
    String bom = Checkout.pom("tidemark-bom");
    assertThat(Checkout.find("<artifactId>(sync-.+?)<", bom))
        .containsExactlyInAnyOrderElementsOf(published());
    assertThat(Checkout.find("<version>(.+?)<", bom).getFirst())
        .isEqualTo(Checkout.find("<version>(.+?)<", Checkout.pom(".")).getFirst());
  }

  private static void assertNoUse(String module, Predicate<String> forbidden) {
    assertNoUse(Checkout.sources(module), forbidden);
  }

  private static void assertNoUse(List<Source> sources, Predicate<String> forbidden) {
    List<String> uses = new ArrayList<>();
    for (Source source : sources) {
      source.usedPackages().stream()
          .filter(forbidden)
          .forEach(used -> uses.add(source.className() + " uses " + used));
    }
    assertThat(sources.stream().flatMap(source -> source.usedPackages().stream())).isNotEmpty();
    assertThat(uses).isEmpty();
  }

  private static String packageOf(String module) {
    return "dev.tidemark." + module.substring("sync-".length());
  }

  private static boolean within(String name, String... packages) {
    return List.of(packages).stream().anyMatch(each -> (name + ".").startsWith(each + "."));
  }
}
