package dev.tidemark.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.api.StoreException;
import dev.tidemark.engine.SyncOrchestrator;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A host may keep every thread of the common pool busy, not least with the sync itself. */
@Isolated
class CommonPoolTest extends Scene {
  @Test
  void aBrokenLinkIsNoticedAndASoundOneServesWhileThePoolIsFull() throws Exception {
    hub.execute(ITEM, "INSERT INTO item VALUES (1, 'one')");
    SocketLink link = closeLater(new SocketLink(serve(ALL)));
    SyncOrchestrator sync = calling(link.uri(), "a", member).withRetries(0);
    Semaphore gate = new Semaphore(0);
    // It may have more threads than its parallelism, where earlier tasks have blocked.
    int tasks = ForkJoinPool.getCommonPoolParallelism() + ForkJoinPool.commonPool().getPoolSize();
    for (int i = 0; i < tasks; i++) {
      ForkJoinPool.commonPool().execute(gate::acquireUninterruptibly);
    }
    try {
      link.up.cutEvery(1);
      assertThatThrownBy(() -> sync.synchronize(ALL))
          .isInstanceOf(StoreException.class)
          .hasMessageNotContaining("nothing has moved");

      link.up.heal();
      assertThat(sync.synchronize(ALL).downloadedRows()).isOne();
    } finally {
      gate.release(tasks);
    }
  }
}
