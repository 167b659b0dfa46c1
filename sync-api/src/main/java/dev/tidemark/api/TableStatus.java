package dev.tidemark.api;

/**
 * Where one tracked table stands.
 *
 * @param table the table
 * @param pendingChanges about how many rows have been changed here and read by no other replica
 * @param tombstones how many deleted rows are remembered
 * @param parkedRows how many incoming rows could not be applied
 * @param trackingBytes the space that its pending log and its versions take, with their indexes
 */
public record TableStatus(
    String table, long pendingChanges, long tombstones, long parkedRows, long trackingBytes) {}
