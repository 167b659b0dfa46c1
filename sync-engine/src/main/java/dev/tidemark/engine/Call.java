package dev.tidemark.engine;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.TryAgainException;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call of an orchestrator: what it is about, and its retries. */
record Call(Replica local, Replica remote, Scope scope, Settings settings, RunClock clock) {
  private static final Logger LOG = LoggerFactory.getLogger(SyncOrchestrator.class);

  <T> T withRetries(Supplier<T> work) {
    try {
      for (int attempt = 0; ; attempt++) {
        try {
          clock.check();
          return work.get();
        } catch (SyncException e) {
          // A statement that was broken off fails in many ways; name the real reason.
          clock.check();
          TryAgainException told = e instanceof TryAgainException link ? link : null;
          // A large transfer over a poor link may take any number of tries.
          boolean progressed = told != null && told.madeProgress() && settings.retries > 0;
          attempt = progressed ? 0 : attempt;
          if (!e.isTransient() || attempt >= settings.retries) {
            throw told == null ? e : told.forHost();
          }
          LOG.debug("Retrying after {}", e.getClass().getSimpleName());
          clock.backOff(attempt, told == null ? Duration.ZERO : told.after());
        }
      }
    } finally {
      clock.stop();
    }
  }
}
