package dev.tidemark.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SamplesTest {
  private static final String[] NO_ARGUMENTS = {};

  private final PrintStream realOut = System.out;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  @BeforeEach
  void captureOutput() {
    System.setOut(new PrintStream(out, true, UTF_8));
  }

  @AfterEach
  void restoreOutput() {
    System.setOut(realOut);
  }

  @Test
  void quickStartCarriesAChangeEachWay() throws SQLException {
    QuickStart.main(NO_ARGUMENTS);
    assertThat(out.toString(UTF_8))
        .contains(
            "hub: [Order more tea, Fix the kettle]", "laptop: [Order more tea, Fix the kettle]");
  }

  @Test
  void hubAndSpokesSendsPricesOutAndSalesIn() throws SQLException {
    HubAndSpokes.main(NO_ARGUMENTS);
    assertThat(out.toString(UTF_8))
        .contains(
            "sales at the office: [east, west]", "sales at west: [west]", "price at east: [1350]");
  }

  @Test
  void fieldSalesGivesEachRepItsOwnCustomers() throws SQLException {
    FieldSales.main(NO_ARGUMENTS);
    assertThat(out.toString(UTF_8))
        .contains(
            "north starts with: [Bakery, Cafe]",
            "orders at the office: [beans, olives]",
            "the bakery: [555-0199 500]",
            "north ends with: [Bakery]",
            "orders at south: [beans, olives]",
            "kept for the office to settle: OUTSIDE_FILTER milk");
  }

  @Test
  void customProviderSyncsAMapBothWays() throws SQLException {
    CustomProvider.main(NO_ARGUMENTS);
    assertThat(out.toString(UTF_8))
        .contains("device: {language=nb, theme=dark}", "hub: [language=nb, theme=dark]");
  }

  @Test
  void customResolverMergesRowsAndUndoesADelete() throws SQLException {
    CustomResolver.main(NO_ARGUMENTS);
    assertThat(out.toString(UTF_8))
        .contains("hub: [Garage 135, Shed 75]", "van: [Garage 135, Shed 75]");
  }
}
