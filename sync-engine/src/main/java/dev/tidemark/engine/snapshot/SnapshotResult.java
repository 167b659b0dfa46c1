package dev.tidemark.engine.snapshot;

/**
 * What writing a snapshot did.
 *
 * @param snapshot the snapshot as it is now
 * @param readWhole whether all rows were read from the hub, and not just the changes
 * @param writtenRows the rows and deletes in the files that had to be written
 * @param writtenBytes the size of those files
 */
public record SnapshotResult(
    SnapshotInfo snapshot, boolean readWhole, long writtenRows, long writtenBytes) {}
