package dev.tidemark.benchmarks.contender;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** A contender at work on one pair. Each call returns when the member has committed. */
public interface Link extends AutoCloseable {
  /** Starts tracking changes. Both sides have the table. */
  void track() throws Exception;

  /** Fills the empty member with rows that the hub held before tracking began. */
  void load() throws Exception;

  /** Fills the empty member with rows that were all inserted after tracking began. */
  default void loadTracked() throws Exception {
    load();
  }

  /** Carries the hub's changes over. Only the floor may look at the keys. */
  void sync(Changes changes) throws Exception;

  /** Carries these changes over, beside others that the member refuses. */
  default void syncPastBadRows(Changes good) throws Exception {
    sync(good);
  }

  /** Settles rows that both sides have updated. The hub wins, and the losers are kept. */
  default void settleConflicts(Changes changes) throws Exception {
    sync(changes);
  }

  /** Brings two sides in step that were filled apart, and are the same but for these rows. */
  default void reconcile(Changes differing) throws Exception {
    sync(differing);
  }

  /** Compares both sides, of which these rows differ behind its back, and checks the answer. */
  default void verify(Changes differing) throws Exception {
    throw new NotOffered();
  }

  /** Readies the removal of what is kept about deleted rows, and returns it. */
  default Step cleanup(Changes deletes) throws Exception {
    throw new NotOffered();
  }

  /** Writes a snapshot of the hub into a folder, and returns what fills the member from there. */
  default Step snapshot(Path folder) throws Exception {
    throw new NotOffered();
  }

  default Traffic traffic() {
    throw new NotOffered();
  }

  @Override
  void close() throws SQLException, IOException;
}
