package dev.tidemark.interop.faults;

import dev.tidemark.api.Side;
import dev.tidemark.api.StoreException;
import dev.tidemark.testkit.faults.Fault;
import dev.tidemark.testkit.faults.JdbcCall;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A kind of failure, and the points at which it can strike. */
enum Injection {
  ERROR_AT_ANY_CALL,
  ERROR_AT_A_STEP,
  OUT_OF_MEMORY_AT_A_STEP,
  DISCONNECT_AT_A_STEP,
  LOST_ANSWER_OF_A_STEP,
  LOST_ANSWER_OF_A_COMMIT,
  LOST_MESSAGE;

  /** Arms the nth point, and returns what tells afterwards what was hit, if anything. */
  Supplier<Optional<?>> arm(Rig rig, Side side, int nth) {
    if (this == LOST_MESSAGE) {
      AtomicReference<Object> hit = new AtomicReference<>();
      rig.link(side)
          .atMessage(
              nth,
              () -> {
                hit.set("after " + rig.link(side).calls().get(rig.link(side).calls().size() - 1));
                throw new StoreException("The message was lost.", null, false);
              });
      return () -> Optional.ofNullable(hit.get());
    }
    return rig.source(side).failAt(nth, points(), fault())::failedCall;
  }

  private Predicate<JdbcCall> points() {
    return switch (this) {
      case ERROR_AT_ANY_CALL -> call -> true;
      case LOST_ANSWER_OF_A_COMMIT -> JdbcCall::isCommit;
      default -> JdbcCall::isStep;
    };
  }

  private Fault fault() {
    return switch (this) {
      case OUT_OF_MEMORY_AT_A_STEP -> Fault.OUT_OF_MEMORY;
      case DISCONNECT_AT_A_STEP -> Fault.DISCONNECT;
      case LOST_ANSWER_OF_A_STEP, LOST_ANSWER_OF_A_COMMIT -> Fault.LOST_ANSWER;
      default -> Fault.ERROR;
    };
  }
}
