package dev.tidemark.engine.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Mandate;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.codec.Vectors;
import dev.tidemark.engine.internal.store.Ledger;
import java.util.List;

/**
 * Holds a source to its {@link Mandate}. With a made-up tick of another replica, a version would
 * seem to replace writes that it has never seen, and those still to be made.
 */
final class Claims {
  private Claims() {}

  /** Restates the versions that claim too much. The plans must have their held rows. */
  static void limit(Work work, TargetTable table, List<RowPlan> plans) {
    Mandate mandate = work.request().mandate();
    if (mandate == null) {
      return;
    }
    Ledger ledger = work.tx().ledger();
    Knowledge known = ledger.knowledge(work.ledger(table)).join(work.ledger(table).baseline);
    for (RowPlan plan : plans) {
      Incoming incoming = requireNonNull(plan.incoming);
      if (incoming.parkedAs() == null) {
        // Knowledge stands still while rows are parked, and a slice has none. The row's own does
        // not.
        Version held = plan.heldVersion(ledger);
        Knowledge ofRow = held == null ? Knowledge.EMPTY : held.vector();
        Version sent = incoming.version();
        Knowledge believed =
            Vectors.map(
                sent.vector(),
                dot ->
                    mandate.replicas().contains(dot.replica())
                        ? dot.tick()
                        : Math.min(
                            dot.tick(),
                            Math.max(known.tickOf(dot.replica()), ofRow.tickOf(dot.replica()))));
        if (!believed.equals(sent.vector())) {
          // As a write, the held row would go back to the source, and return with the same claim.
          incoming.restate(
              held != null && ofRow.covers(believed) && isAsHeld(plan, incoming)
                  ? held
                  : asWriteOf(mandate.source(), sent, believed));
        }
      }
    }
  }

  private static boolean isAsHeld(RowPlan plan, Incoming incoming) {
    Fitting.keepFinerValues(plan, incoming);
    return plan.problem == null && plan.table.sameContent(plan.before, plan.after);
  }

  private static Version asWriteOf(Dot source, Version sent, Knowledge believed) {
    return new Version(
        believed.with(source.replica(), source.tick()),
        sent.origin().isKnownTo(believed) ? sent.origin() : source,
        sent.time(),
        sent.birth(),
        sent.kind() == Version.Kind.BASELINE ? Version.Kind.WRITE : sent.kind());
  }
}
