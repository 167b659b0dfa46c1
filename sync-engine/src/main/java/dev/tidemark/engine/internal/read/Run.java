package dev.tidemark.engine.internal.read;

import dev.tidemark.api.protocol.Change;
import dev.tidemark.engine.internal.store.RowVersion;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stretch of a feed: some of one table's deletes, or some of its live rows. */
sealed interface Run permits VersionRun, TableRun, SliceRun, ParkedRun, ChosenRun {

  SourceTable table();

  boolean hasNext();

  /** Reads a page, which may hold nothing to send. */
  void next(Sink sink) throws SQLException;

  long estimateRows() throws SQLException;

  /** Returns where the run stands once a change of it has been applied. */
  List<@Nullable Object> positionOf(Item item);

  /** A change, with the version that put it in this run. */
  record Item(Change change, @Nullable RowVersion version, long bytes) {}

  /** Receives a run's changes. */
  @FunctionalInterface
  interface Sink {
    void add(Item item);
  }
}
