package dev.tidemark.api.protocol;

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

  /** Removes all parts of a name. */
  void remove(String name);
}
