package dev.tidemark.engine.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LogTextTest {
  @Test
  void replacesEveryKindOfLineBreakAndKeepsLetters() {
    assertThat(LogText.of("a\r\nb\u0085c\u2028Größe")).isEqualTo("a??b?c?Größe");
  }
}
