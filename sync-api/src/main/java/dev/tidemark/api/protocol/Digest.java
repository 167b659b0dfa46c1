package dev.tidemark.api.protocol;

import java.util.List;

/**
 * The hashes of some rows, summed into buckets by a hash of their keys.
 *
 * @param sums the sum of each bucket; their number is a power of two
 * @param rows how many rows were hashed
 */
public record Digest(List<Long> sums, long rows) {}
