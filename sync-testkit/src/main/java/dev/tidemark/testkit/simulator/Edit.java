package dev.tidemark.testkit.simulator;

import java.util.BitSet;

/** One write to one row, as the oracle knows it. Sets of edits are sets of their numbers. */
final class Edit {
  final int number;
  final Key key;
  final Content content;

  /** The edits that its writer had certainly seen. */
  final BitSet past;

  /** The edits that it has defeated in a logged conflict. */
  final BitSet defeated = new BitSet();

  /** Whether it is committed, and so must not vanish without a reason. */
  boolean owed;

  /** The committed edits with which hosts have overwritten it. */
  final BitSet overwrittenBy = new BitSet();

  /** Whether a conflict log holds it, or has. */
  boolean logged;

  /** Whether a restore has wiped out the last replica that held it. */
  boolean wipedOut;

  /** Whether it is a delete that a restore has taken from some replica. */
  boolean rolledBack;

  Edit(int number, Key key, Content content, BitSet past) {
    this.number = number;
    this.key = key;
    this.content = content;
    this.past = past;
  }

  boolean saw(Edit other) {
    return past.get(other.number);
  }

  @Override
  public String toString() {
    return key + " = " + content;
  }
}
