package dev.tidemark.http.internal.server;

import dev.tidemark.engine.internal.codec.Allowance;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps the memory of all requests together under half of the heap. Small ones always fit. */
final class Memory {
  private static final long SMALL = 256 << 10;
  private static final long TOTAL = Runtime.getRuntime().maxMemory() / 2;

  private final long limit;
  private final AtomicLong used = new AtomicLong();

  Memory(long limit) {
    this.limit = Math.min(limit, TOTAL);
  }

  Account open() {
    return new Account();
  }

  /** What one request, or one staged batch, has taken. */
  final class Account implements Allowance, AutoCloseable {
    private long spent;
    private long drawn;

    @Override
    public void spend(long bytes) {
      spent += bytes;
      if (spent > limit) {
        throw Refusal.tooLarge("Once decoded, a request takes", limit, "Lower the batch size");
      }
      if (spent > drawn + SMALL) {
        long more = spent - drawn;
        drawn = spent;
        if (used.addAndGet(more) > TOTAL) {
          throw Refusal.overloaded("other large requests take its memory");
        }
      }
    }

    @Override
    public void close() {
      used.addAndGet(-drawn);
      drawn = 0;
      spent = 0;
    }
  }
}
