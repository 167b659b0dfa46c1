package dev.tidemark.api.protocol;

import dev.tidemark.api.RowCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a receiver did with a feed.
 *
 * @param tables one entry for each table of the request
 * @param hasNews whether applying made changes that the source lacks, such as settled conflicts
 * @param state the receiver's state afterwards, where sending it along saves a round trip
 */
public record Receipt(List<Table> tables, boolean hasNews, @Nullable ReplicaState state) {
  /** Creates a receipt without a state. */
  public Receipt(List<Table> tables, boolean hasNews) {
    this(tables, hasNews, null);
  }

  /**
   * What happened to one table.
   *
   * @param rows what became of its rows
   * @param conflicts how many conflicts were settled
   * @param parkedRows how many of its rows are parked now
   * @param insertedKeys the keys of the first rows inserted, if the request asked for them
   */
  public record Table(
      RowCounts rows, long conflicts, long parkedRows, List<List<Object>> insertedKeys) {}
}
