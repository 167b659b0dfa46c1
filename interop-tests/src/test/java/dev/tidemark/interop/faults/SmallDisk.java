package dev.tidemark.interop.faults;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;

/** A file system for H2 on which a write stops half-way at a given size. H2 makes the instances. */
public final class SmallDisk extends FilePathWrapper {
  static final String MESSAGE = "No space left on device";

  private static volatile long limit = Long.MAX_VALUE;

  private static volatile Runnable beforeEachWrite = () -> {};

  static String path(Path file) {
    FilePath.register(new SmallDisk());
    return "small:" + file;
  }

  static void beforeEachWrite(Runnable action) {
    beforeEachWrite = action;
  }

  static void limit(long bytes) {
    limit = bytes;
  }

  @Override
  public String getScheme() {
    return "small";
  }

  @Override
  public FileChannel open(String mode) throws IOException {
    FileChannel file = super.open(mode);
    return new FileBaseDefault() {
      @Override
      public synchronized int write(ByteBuffer bytes, long position) throws IOException {
        beforeEachWrite.run();
        if (position >= limit) {
          throw new IOException(MESSAGE);
        }
        int room = (int) Math.min(bytes.remaining(), limit - position);
        int written = file.write(bytes.slice(bytes.position(), room), position);
        bytes.position(bytes.position() + written);
        return written;
      }

      @Override
      public synchronized int read(ByteBuffer bytes, long position) throws IOException {
        return file.read(bytes, position);
      }

      @Override
      public long size() throws IOException {
        return file.size();
      }

      @Override
      protected void implTruncate(long size) throws IOException {
        file.truncate(size);
      }

      @Override
      public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        return file.tryLock(position, size, shared);
      }

      @Override
      protected void implCloseChannel() throws IOException {
        file.close();
      }
    };
  }
}
