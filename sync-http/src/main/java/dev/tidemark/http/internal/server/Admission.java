package dev.tidemark.http.internal.server;

import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.http.EndpointLimits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets only so many calls use the database. A download keeps its place, and its snapshot, while it
 * waits for the caller to read. So slow downloads may hold half of the places: beyond that they
 * give way to whoever needs one, and resume later.
 */
final class Admission {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);
  private static final Duration SLOW = Duration.ofMillis(500);
  private static final long POLL_MILLIS = 100;

  private final EndpointLimits limits;
  private final Semaphore places;
  private final Semaphore queue;
  private final Deque<Place> youngestDownloadsFirst = new ArrayDeque<>();

  Admission(EndpointLimits limits) {
    this.limits = limits;
    this.places = new Semaphore(limits.concurrentCalls(), true);
    this.queue = new Semaphore(limits.queuedCalls());
  }

  Place enter() {
    try {
      if (places.tryAcquire(0, TimeUnit.SECONDS) || waitInQueue() || evictSlowDownload()) {
        return new Place();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw Refusal.overloaded("it is serving " + limits.concurrentCalls() + " calls, its limit");
  }

  private boolean waitInQueue() throws InterruptedException {
    if (!queue.tryAcquire()) {
      return false;
    }
    try {
      // In one wait after the first, since each new one would start at the back.
      return places.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)
          || evictSlowDownload()
          || places.tryAcquire(LONGEST_WAIT.toMillis() - POLL_MILLIS, TimeUnit.MILLISECONDS);
    } finally {
      queue.release();
    }
  }

  /** Returns whether a download has given up its place to this thread. */
  private boolean evictSlowDownload() {
    ChangeFeed evicted = takeSlowFeed();
    if (evicted != null) {
      try {
        evicted.close();
      } catch (RuntimeException e) {
        places.release();
        throw e;
      }
    }
    return evicted != null;
  }

  private synchronized @Nullable ChangeFeed takeSlowFeed() {
    if (youngestDownloadsFirst.size() > limits.concurrentCalls() / 2) {
      for (Place place : youngestDownloadsFirst) {
        ChangeFeed feed = place.idleFeed;
        if (feed != null && place.waited + System.nanoTime() - place.idleSince > SLOW.toNanos()) {
          place.evicted = true;
          place.vacate();
          return feed;
        }
      }
    }
    return null;
  }

  /** One call's right to use the database. */
  final class Place implements AutoCloseable {
    private @Nullable ChangeFeed idleFeed;
    private long idleSince;
    private long waited;
    private boolean held = true;
    private boolean evicted;

    /** Sends part of a feed, which another thread may close meanwhile. */
    void send(ChangeFeed feed, Runnable sending) {
      synchronized (Admission.this) {
        if (!youngestDownloadsFirst.contains(this)) {
          youngestDownloadsFirst.push(this);
        }
        idleFeed = feed;
        idleSince = System.nanoTime();
      }
      try {
        sending.run();
      } finally {
        synchronized (Admission.this) {
          idleFeed = null;
          waited += System.nanoTime() - idleSince;
        }
      }
      if (wasEvicted()) {
        throw Refusal.overloaded("a slow download has had to give way");
      }
    }

    /** Returns whether another thread has taken over the place, and closes its feed. */
    boolean wasEvicted() {
      synchronized (Admission.this) {
        return evicted;
      }
    }

    private boolean vacate() {
      boolean wasHeld = held;
      held = false;
      youngestDownloadsFirst.remove(this);
      return wasHeld;
    }

    @Override
    public void close() {
      synchronized (Admission.this) {
        if (vacate()) {
          places.release();
        }
      }
    }
  }
}
