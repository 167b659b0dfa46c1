package dev.tidemark.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Scope;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.dialect.Jdbc;
import dev.tidemark.testkit.TestDatabase;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SpooledBlobsTest {
  @ParameterizedTest
  @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
  void aBlobThatH2SpoolsReachesAnotherProductWhole(Product product) {
    byte[] expected = "abc".repeat(3_000_000).getBytes(UTF_8);
    try (TestDatabase hub = Product.H2.create();
        TestDatabase member = product.create()) {
      hub.execute(
          "CREATE TABLE item (id INT PRIMARY KEY, v BLOB)",
          "INSERT INTO item VALUES (1, STRINGTOUTF8(REPEAT('abc', 3000000)))");

      SyncOrchestrator.between(member.provider(), hub.provider())
          .synchronize(Scope.allTables("all"));

      List<byte[]> values =
          member.jdbc(c -> Jdbc.query(c, "SELECT v FROM item", row -> row.getBytes(1)));
      assertThat(values.stream().map(value -> Arrays.mismatch(value, expected)))
          .containsExactly(-1);
    }
  }
}
