package dev.tidemark.api.protocol;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Bytes that a replica keeps for a transport, such as the batches of a transfer that has not ended.
 * Each call commits by itself, takes no lock on the replica, and is seen by all its processes.
 */
public interface Shelf {
  /** Returns one part of what is kept under a name. */
  Optional<byte[]> get(String name, long part);

  /**
   * Keeps a part unless it is there already, and returns whether it was new.
   *
   * @param expires whether a cleanup removes it once it is older than the retention
   */
  boolean add(String name, long part, byte[] content, boolean expires);

  /** Keeps several parts, like {@link #add}. */
  default void addAll(String name, Map<Long, byte[]> parts, boolean expire) {
    parts.forEach((part, content) -> add(name, part, content, expire));
  }

  /** Returns the numbers of the parts that are kept under a name, in order. */
  List<Long> parts(String name);

  /** Removes all parts of a name. */
  void remove(String name);
}
