package dev.tidemark.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.StoreException;
import dev.tidemark.api.SyncException;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.hash.Hashes;
import dev.tidemark.engine.internal.wire.DamagedDataException;
import dev.tidemark.engine.internal.wire.Frames;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import dev.tidemark.http.internal.message.Failure;
import dev.tidemark.http.internal.message.Request;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class WireFormatTest {
  private static final List<Record> MESSAGES = Messages.all();
  private static final long LIMIT = 1 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @Test
  void messagesComeBack() throws IOException {
    for (Record message : MESSAGES) {
      assertThat(read(message, Wire.pack(message))).isEqualTo(message);
    }
  }

  @Test
  void declarationsChangeOnlyWithTheVersion() {
    Map<String, String> shapes = new TreeMap<>();
    List.of(Request.class, Answer.class, Failure.class, Batch.class)
        .forEach(type -> describe(type, shapes));

    assertThat(Map.of(Wire.VERSION, Hashes.of(shapes.values().toString())))
        .as("A record that travels has changed. If a release has the old one, raise Wire.VERSION.")
        .isEqualTo(Map.of(1, 6117926630914801907L));
  }

  @Test
  void frameThatIsCutOrAlteredAnywhereIsRefused() {
    for (Record message : MESSAGES) {
      byte[] frame = Wire.pack(message);
      for (int at = 0; at < frame.length; at++) {
        byte[] cut = Arrays.copyOf(frame, at);
        byte[] altered = frame.clone();
        altered[at] ^= (byte) (1 << (at % 8));
        assertThat(catchThrowable(() -> read(message, cut))).isInstanceOf(EOFException.class);
        assertThat(catchThrowable(() -> read(message, altered)))
            .isInstanceOfAny(SyncException.class, EOFException.class);
      }
    }
  }

  @Property(seed = "7", tries = 300)
  void alteredContentUnderARightChecksumIsReadOrRefusedWithinItsMemory(@ForAll long seed) {
    Random random = new Random(seed);
    for (Record message : MESSAGES) {
      for (int i = 0; i < 10; i++) {
        assertBounded(message, Frames.pack(Messages.damage(Wire.encode(message), random)));
      }
    }
  }

  @Property(seed = "8", tries = 300)
  void alteredCompressionUnderARightChecksumIsToo(@ForAll long seed) {
    Random random = new Random(seed);
    for (Record message : MESSAGES) {
      byte[] sound = Wire.pack(message);
      byte[] rest = Messages.damage(Arrays.copyOfRange(sound, 8, sound.length), random);
      CRC32C checksum = new CRC32C();
      checksum.update(rest);
      assertBounded(
          message,
          ByteBuffer.allocate(8 + rest.length)
              .putInt(rest.length - 4)
              .putInt((int) checksum.getValue())
              .put(rest)
              .array());
    }
  }

  @Test
  void smallMessagesThatWouldTakeMuchAreRefused() {
    Version version = Version.baseline(Knowledge.of(new ReplicaId(1), 1));
    Change empty = new Change(version, false, List.of());
    Map<String, List<Object>> manyKeys = new HashMap<>();
    IntStream.range(0, 4000).forEach(i -> manyKeys.put("k" + i, List.of()));

    for (Record message :
        List.of(
            new Batch.Section(0, Collections.nCopies(300_000, empty)),
            new Batch.Section(
                0, List.of(new Change(version, false, Collections.nCopies(500_000, 1000L)))),
            new Answer.Keys(Collections.nCopies(900_000, List.of())),
            new Answer.Keys(List.of(List.of("x".repeat(10_000_000)))),
            new Answer.Keys(List.of(List.of(new BigDecimal("1e-999999999")))),
            new Answer.Keys(List.of(List.of(new BigDecimal(BigInteger.ONE.shiftLeft(800_000))))),
            new Request("all", manyKeys, 0, Set.of(), List.of(), new Call.Note()))) {
      byte[] frame = Wire.pack(message);
      assertThat(frame.length).isLessThan(50_000);
      assertThat(assertBounded(message, frame)).hasMessage("Too large");
    }
  }

  private static Throwable assertBounded(Record like, byte[] frame) {
    Throwable _ = catchThrowable(() -> read(like, frame)); // The first time loads classes too.
    long before = THREADS.getCurrentThreadAllocatedBytes();
    Throwable failure = catchThrowable(() -> read(like, frame));
    assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(3 * LIMIT);
    if (failure != null) {
      assertThat(failure)
          .isInstanceOfAny(DamagedDataException.class, StoreException.class, EOFException.class);
    }
    return failure;
  }

  private static Record read(Record like, byte[] bytes) throws IOException {
    Allowance allowance = Allowance.of(LIMIT, () -> new StoreException("Too large", null, false));
    return Wire.unpack(
        like.getClass(), Frames.read(new ByteArrayInputStream(bytes), allowance), allowance);
  }

  private static void describe(Type type, Map<String, String> shapes) {
    if (type instanceof ParameterizedType generic) {
      List.of(generic.getActualTypeArguments()).forEach(argument -> describe(argument, shapes));
    } else if (type instanceof Class<?> plain && !shapes.containsKey(plain.getName())) {
      if (plain.isEnum()) {
        shapes.put(plain.getName(), Arrays.toString(plain.getEnumConstants()));
      } else if (plain.isRecord()) {
        List<RecordComponent> parts = List.of(plain.getRecordComponents());
        shapes.put(
            plain.getName(),
            plain.getSimpleName()
                + parts.stream()
                    .map(part ->
                        part.getGenericType().getTypeName()
                            + " "
                            + part.getName()
                            + part.getAnnotatedType().isAnnotationPresent(Nullable.class))
                    .toList());
        parts.forEach(part -> describe(part.getGenericType(), shapes));
      } else if (plain.isSealed()) {
        List.of(plain.getPermittedSubclasses()).forEach(each -> describe(each, shapes));
      }
    }
  }
}
