package dev.tidemark.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidemark.api.Cancellation;
import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.SyncDirection;
import dev.tidemark.api.SyncProgress;
import dev.tidemark.api.SyncResult;
import dev.tidemark.api.SyncTimeoutException;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.testkit.FaultyLink;
import dev.tidemark.testkit.FaultyLink.Call;
import dev.tidemark.testkit.Pause;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Progress, cancellation, time-outs and retries. */
abstract class ControlTopic extends Topic {
  private static final int ROWS = 20;

  @BeforeEach
  final void startWithRowsToDownload() {
    start(ITEM);
    insertItems(hub, 1, ROWS);
  }

  @Test
  void progressFollowsEachBatchOnTheCallersThread() {
    member.execute("INSERT INTO item VALUES (0, 'up')");
    List<SyncProgress> events = new ArrayList<>();
    Thread caller = Thread.currentThread();

    pair()
        .withBatchBytes(ROW_BY_ROW)
        .withProgress(event -> {
          assertThat(Thread.currentThread()).isSameAs(caller);
          events.add(event);
        })
        .synchronize(ALL);

    assertThat(events.remove(0).direction()).isEqualTo(SyncDirection.UPLOAD);
    assertThat(events).extracting(SyncProgress::direction).containsOnly(SyncDirection.DOWNLOAD);
    assertThat(events)
        .extracting(SyncProgress::rows)
        .isEqualTo(LongStream.rangeClosed(1, ROWS).boxed().toList());
    assertThat(events).extracting(SyncProgress::bytes).isSorted().doesNotHaveDuplicates();
    assertThat(events)
        .allMatch(event -> event.table().equalsIgnoreCase("item"))
        .allMatch(event -> event.estimatedRows() >= event.rows());
    assertConverged("item");
  }

  @Test
  void cancellationRollsThePassBack() {
    Cancellation cancellation = new Cancellation();

    assertStopped(
        pair().withCancellation(cancellation).withProgress(event -> cancellation.cancel()),
        SyncCancelledException.class);
  }

  @Test
  void interruptCancelsAndKeepsTheThreadInterrupted() {
    SyncOrchestrator interrupted =
        pair().withBatchBytes(ROW_BY_ROW).withProgress(event -> Thread.currentThread().interrupt());

    Throwable failure = catchThrowable(() -> interrupted.synchronize(ALL));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(failure).isInstanceOf(SyncCancelledException.class);
    assertNextSyncDoesItAll();
  }

  @Test
  void timeOutEndsASyncWhoseSourceHasStalled() {
    FaultyLink link = linkToHub();
    try (Pause stall = link.pauseAfterBatches(2)) {
      SyncOrchestrator hasty = over(link).withTimeout(Duration.ofMillis(300));

      assertThatThrownBy(() -> hasty.withBatchBytes(ROW_BY_ROW).synchronize(ALL))
          .isInstanceOf(SyncTimeoutException.class);
    }
    assertNextSyncDoesItAll();
  }

  @Test
  void failingListenerRollsThePassBack() {
    assertStopped(
        pair()
            .withProgress(event -> {
              throw new IllegalStateException("listener");
            }),
        RuntimeException.class);
  }

  @Test
  void transientFailuresAreRetried() {
    member.execute("INSERT INTO item VALUES (0, 'up')");
    FaultyLink link = linkToHub().withTransientFaults();
    link.failBefore(Call.STATE).failAfter(Call.APPLY).failAfterBatches(5);

    SyncResult result = over(link).withBatchBytes(ROW_BY_ROW).synchronize(ALL);

    assertThat(result.downloadedRows()).isEqualTo(ROWS);
    assertThat(result.conflictCount()).isZero();
    assertConverged("item");
  }

  @Test
  void retriesAreBounded() {
    FaultyLink link = linkToHub().withTransientFaults();
    for (int i = 0; i < 5; i++) {
      link.failBefore(Call.READ);
    }

    assertCut(over(link).withRetries(2));

    assertThat(link.calls()).filteredOn(Call.READ::equals).hasSize(3);
    assertNextSyncDoesItAll();
  }

  @Test
  void lastingFailureIsNotRetried() {
    FaultyLink link = linkToHub().failBefore(Call.READ);

    assertCut(over(link));

    assertThat(link.calls()).containsOnlyOnce(Call.READ);
    assertNextSyncDoesItAll();
  }

  private void assertStopped(SyncOrchestrator orchestrator, Class<?> failure) {
    assertThatThrownBy(() -> orchestrator.withBatchBytes(ROW_BY_ROW).synchronize(ALL))
        .isInstanceOf(failure);
    assertNextSyncDoesItAll();
  }

  private void assertNextSyncDoesItAll() {
    assertThat(sync().downloadedRows()).isEqualTo(ROWS);
    assertConverged("item");
  }
}
