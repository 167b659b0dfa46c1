package dev.tidemark.api.protocol;

import dev.tidemark.api.ReplicaId;
import java.util.Set;

/**
 * Limits what the versions of a feed may claim. A tick of any other replica counts only if the
 * receiver has seen it; a version that claims more is taken as a new write of the source.
 *
 * @param source the source and its tick
 * @param replicas those for which the source may speak, itself included
 */
public record Mandate(Dot source, Set<ReplicaId> replicas) {}
