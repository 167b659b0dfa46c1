package dev.tidemark.http.internal.client;

import dev.tidemark.api.SyncCancelledException;
import dev.tidemark.api.protocol.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A response as it arrives. Waiting for it ends with the deadline, or when nothing moves. */
final class Inflow extends InputStream implements HttpResponse.BodySubscriber<Boolean> {
  private static final int READ_AHEAD = 64;
  private static final long POLL_MILLIS = 25;
  private static final Object END = new Object();

  private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();
  private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
  private final CompletableFuture<Boolean> received = new CompletableFuture<>();
  private final Deque<ByteBuffer> buffers = new ArrayDeque<>();
  private final Duration stallTimeout;
  private final Deadline deadline;
  private volatile long lastMove = System.nanoTime();
  private boolean ended;

  Inflow(Duration stallTimeout, Deadline deadline) {
    this.stallTimeout = stallTimeout;
    this.deadline = deadline;
  }

  /** Notes that the request is going out. */
  void moved() {
    lastMove = System.nanoTime();
  }

  Inflow begin(HttpResponse.ResponseInfo head) {
    events.add(head);
    return this;
  }

  HttpResponse.ResponseInfo head() throws IOException {
    return (HttpResponse.ResponseInfo) take();
  }

  @Override
  public int read() throws IOException {
    return fill() ? Byte.toUnsignedInt(buffers.element().get()) : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (length == 0 || !fill()) {
      return length == 0 ? 0 : -1;
    }
    int count = Math.min(length, buffers.element().remaining());
    buffers.element().get(bytes, offset, count);
    return count;
  }

  private boolean fill() throws IOException {
    while (!buffers.isEmpty() || !ended) {
      if (buffers.isEmpty()) {
        if (take() instanceof Arrival arrival) {
          buffers.addAll(arrival.buffers);
          subscription.join().request(1);
        } else {
          ended = true;
        }
      } else if (buffers.element().hasRemaining()) {
        return true;
      } else {
        buffers.remove();
      }
    }
    return false;
  }

  private Object take() throws IOException {
    moved(); // The time that the reader has taken is not the link's.
    while (true) {
      deadline.check();
      Object event;
      try {
        event = events.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        deadline.check();
        throw new SyncCancelledException("Interrupted while waiting for the endpoint.");
      }
      if (event instanceof Throwable failure) {
        throw failure instanceof IOException io ? io : new IOException(failure);
      } else if (event != null) {
        return event;
      } else if (System.nanoTime() - lastMove > stallTimeout.toNanos()) {
        throw new IOException("nothing has moved for " + stallTimeout.toMillis() + " ms");
      }
    }
  }

  /** Returns whether the whole body has arrived, so that the connection can be used again. */
  boolean isWhole() {
    return received.isDone();
  }

  @Override
  public void close() {
    if (!isWhole()) {
      CompletableFuture<?> _ = subscription.thenAccept(Flow.Subscription::cancel);
    }
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription.complete(given);
    given.request(READ_AHEAD);
  }

  @Override
  public void onNext(List<ByteBuffer> item) {
    events.add(new Arrival(item));
  }

  @Override
  public void onError(Throwable failure) {
    events.add(failure);
    received.completeExceptionally(failure);
  }

  @Override
  public void onComplete() {
    received.complete(true);
    events.add(END);
  }

  @Override
  public CompletionStage<Boolean> getBody() {
    return received;
  }

  private record Arrival(List<ByteBuffer> buffers) {}
}
