package dev.tidemark.http.internal.server;

import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.wire.DamagedDataException;
import dev.tidemark.engine.internal.wire.Frames;
import dev.tidemark.engine.internal.wire.Wire;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** The frames of a request, which has arrived whole. */
final class Body {
  private final InputStream in;
  private final Allowance memory;

  Body(byte[] bytes, Allowance memory) {
    this.in = new ByteArrayInputStream(bytes);
    this.memory = memory;
  }

  <T extends Record> T next(Class<T> type) {
    return Wire.unpack(type, nextFrame(), memory);
  }

  byte[] nextFrame() {
    try {
      long left = in.available();
      return Frames.read(
          in, Allowance.of(left, () -> new DamagedDataException("it is cut short", null)));
    } catch (IOException e) {
      throw new DamagedDataException("it is cut short", e);
    }
  }
}
