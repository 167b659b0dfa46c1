package dev.tidemark.api;

/**
 * What a repair did.
 *
 * @param found the rows that differed
 * @param skippedRows how many of them it left, since their tables do not sync away from the side
 *     that is right
 * @param sync the rows that moved, changes that were waiting included
 */
public record RepairResult(Verification found, long skippedRows, SyncResult sync) {}
