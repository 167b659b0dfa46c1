package dev.tidemark.http.internal.client;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Knowledge;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.wire.DamagedDataException;
import dev.tidemark.engine.internal.wire.Frames;
import dev.tidemark.engine.internal.wire.SharedVectors;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.internal.message.Failure;
import dev.tidemark.http.internal.message.Format;
import java.io.EOFException;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a response, in order. Any failure closes it. */
final class Response implements AutoCloseable {
  private final Line line;
  private final String scope;
  private final Memo memo;
  private final SharedVectors vectors;
  private final Inflow inflow;
  private final Thread exchange;
  private HttpResponse.@Nullable ResponseInfo head;

  /** Sends a request that has named what the memo holds. */
  Response(Line line, String scope, Memo memo, List<byte[]> request, Deadline deadline) {
    this.line = line;
    this.scope = scope;
    this.memo = memo;
    this.vectors = SharedVectors.reading(memo.vectors());
    this.inflow = new Inflow(line.stallTimeout(), deadline);
    this.exchange = line.post(request, inflow);
  }

  Memo memo() {
    return memo;
  }

  Map<Long, Knowledge> vectorsMet() {
    return vectors.met();
  }

  void awaitHead() {
    HttpResponse.ResponseInfo arrived = reading(inflow::head);
    if (!Format.isNamedBy(arrived.headers().firstValue("Content-Type"))) {
      close();
      throw line.foreign(arrived);
    }
    head = arrived;
  }

  <T extends Record> T only(Class<T> type) {
    T answer = next(type);
    end();
    return answer;
  }

  <T extends Record> T next(Class<T> type) {
    byte[] frame = nextFrame();
    return reading(() -> Wire.unpack(type, frame, Allowance.ofHeap(), vectors));
  }

  byte[] nextFrame() {
    return reading(() -> {
      int tag = inflow.read();
      while (tag == Format.PULSE) {
        tag = inflow.read();
      }
      if (tag < 0) {
        throw new EOFException("the answer is cut short");
      } else if (tag > Format.FAILURE) {
        throw new DamagedDataException("it has a part of no known kind", null);
      }
      byte[] frame = Frames.read(inflow, Allowance.ofHeap());
      if (tag == Format.FAILURE) {
        // Cancelling just as the answer ends can close a connection that is back in the pool.
        end();
        throw Wire.unpack(Failure.class, frame, Allowance.ofHeap())
            .toException(scope, Line.retryAfter(requireNonNull(head), Failure.RETRY_AFTER));
      }
      return frame;
    });
  }

  /** Reads to the end, so that the connection can be used again. */
  void end() {
    try {
      var _ = inflow.read();
    } catch (IOException e) {
      // The answer is whole, and only the connection is lost.
    } finally {
      close();
    }
  }

  private <T> T reading(Step<T> step) {
    try {
      return step.run();
    } catch (IOException e) {
      close();
      throw line.broken(e);
    } catch (DamagedDataException e) {
      close();
      throw line.broken(new IOException(e.getMessage(), e));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() {
    if (!inflow.isWhole()) {
      inflow.close();
      exchange.interrupt();
    }
  }

  private interface Step<T> {
    T run() throws IOException;
  }
}
