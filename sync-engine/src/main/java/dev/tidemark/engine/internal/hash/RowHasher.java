package dev.tidemark.engine.internal.hash;

import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.internal.codec.Encoder;
import dev.tidemark.engine.value.Conversions;
import dev.tidemark.engine.value.MisfitException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hashes rows so that those of two databases agree if a sync would find nothing to change. */
public final class RowHasher {
  private final List<ColumnType> types;
  private final Encoder encoder = new Encoder(256);
  private final MessageDigest digest = Hashes.sha256();

  /** Takes for each column a type that both sides' values fit. */
  public RowHasher(List<ColumnType> types) {
    this.types = types;
  }

  public long hash(List<@Nullable Object> row) {
    encoder.clear();
    for (int i = 0; i < row.size(); i++) {
      encoder.value(comparable(row.get(i), i));
    }
    return ByteBuffer.wrap(digest.digest(encoder.toBytes())).getLong();
  }

  /** Returns the key that a row starts with. */
  public RowKey key(List<@Nullable Object> row, int keySize) {
    return RowKey.of(
        IntStream.range(0, keySize).mapToObj(i -> comparable(row.get(i), i)).toArray(),
        keySize == 1);
  }

  private @Nullable Object comparable(@Nullable Object value, int column) {
    try {
      Object fitted = value == null ? null : Conversions.fit(value, types.get(column));
      if (fitted instanceof String json && types.get(column).kind() == ValueKind.JSON) {
        return JsonSpelling.of(json);
      }
      return fitted instanceof BigDecimal number ? number.stripTrailingZeros() : fitted;
    } catch (MisfitException e) {
      return value; // The other side cannot hold it, so it will differ.
    }
  }
}
