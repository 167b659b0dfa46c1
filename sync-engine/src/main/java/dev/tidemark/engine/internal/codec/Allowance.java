package dev.tidemark.engine.internal.codec;

import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** How much memory decoding may take. It is asked before the memory is. */
@FunctionalInterface
public interface Allowance {
  /** For bytes that this replica wrote itself. */
  Allowance UNLIMITED = bytes -> {};

  /** Returns if so many more bytes may be taken, and throws otherwise. */
  void spend(long bytes);

  /** Returns an allowance that throws the given failure once it is overspent. */
  static Allowance of(long most, Supplier<SyncException> failure) {
    AtomicLong left = new AtomicLong(most);
    return bytes -> {
      if (left.addAndGet(-bytes) < 0) {
        throw failure.get();
      }
    };
  }

  /** Returns the allowance for one message from a source that is trusted, but may be damaged. */
  static Allowance ofHeap() {
    return of(
        Runtime.getRuntime().maxMemory() / 2,
        () ->
            new StoreException(
                "A message would take more than half of the heap. Lower the batch size, or give"
                    + " the JVM more memory.",
                null,
                false));
  }
}
