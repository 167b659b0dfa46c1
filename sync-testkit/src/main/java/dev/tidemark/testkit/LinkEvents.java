package dev.tidemark.testkit;

import dev.tidemark.api.protocol.Batch;
import dev.tidemark.testkit.FaultyLink.Call;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** What is to happen on a {@link FaultyLink}, and what has. */
final class LinkEvents {
  final Queue<Hook> before = new ConcurrentLinkedQueue<>();
  final Queue<Hook> after = new ConcurrentLinkedQueue<>();
  final Queue<Consumer<Batch>> taps = new ConcurrentLinkedQueue<>();
  final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  private final Queue<Hook> atBatch = new ConcurrentLinkedQueue<>();
  private final AtomicLong batches = new AtomicLong();
  private final Queue<Hook> atMessage = new ConcurrentLinkedQueue<>();
  private final AtomicLong messages = new AtomicLong();

  /** An action, and the call or the number of the batch that sets it off. */
  record Hook(Object occasion, Runnable action) {}

  void afterBatches(int count, Runnable action) {
    atBatch.add(new Hook(batches.get() + count, action));
  }

  void atMessage(int nth, Runnable action) {
    atMessage.add(new Hook(messages.get() + nth, action));
  }

  void clear() {
    atMessage.clear();
    before.clear();
    after.clear();
    atBatch.clear();
  }

  void starting(Call call) {
    calls.add(call);
    fire(before, call);
    fire(atMessage, messages.incrementAndGet());
  }

  void finished(Call call) {
    fire(after, call);
    fire(atMessage, messages.incrementAndGet());
  }

  void crossing(Batch batch) {
    if (batch.rows() > 0) {
      fire(atBatch, batches.getAndIncrement());
    }
    fire(atMessage, messages.incrementAndGet());
    taps.forEach(tap -> tap.accept(batch));
  }

  private static void fire(Queue<Hook> hooks, Object occasion) {
    for (Hook hook : List.copyOf(hooks)) {
      if (hook.occasion.equals(occasion) && hooks.remove(hook)) {
        hook.action.run();
      }
    }
  }
}
