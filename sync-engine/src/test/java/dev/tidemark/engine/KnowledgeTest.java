package dev.tidemark.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import org.junit.jupiter.api.Test;

class KnowledgeTest {
  private static final ReplicaId A = new ReplicaId(-5);
  private static final ReplicaId B = new ReplicaId(1);
  private static final ReplicaId C = new ReplicaId(9);
  private static final Knowledge ALL = Knowledge.of(C, 3).with(A, 7).with(B, 2);

  @Test
  void meetKeepsTheLesserTickOfEachReplicaThatBothKnow() {
    assertThat(ALL.meet(Knowledge.of(A, 4).with(C, 8))).isEqualTo(Knowledge.of(A, 4).with(C, 3));
    assertThat(ALL.meet(Knowledge.EMPTY)).isEqualTo(Knowledge.EMPTY);
  }

  @Test
  void upToLimitsOneReplicaAndDropsItAtZero() {
    assertThat(ALL.upTo(A, 5)).isEqualTo(Knowledge.of(A, 5).with(B, 2).with(C, 3));
    assertThat(ALL.upTo(B, 0)).isEqualTo(Knowledge.of(A, 7).with(C, 3));
    assertThat(ALL.upTo(C, 99)).isEqualTo(ALL);
  }
}
