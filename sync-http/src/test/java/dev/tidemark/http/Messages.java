package dev.tidemark.http;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.ColumnRules;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.Additions;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.Dropped;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.api.protocol.ScopeSchema;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.protocol.TableState;
import dev.tidemark.api.protocol.Unchanged;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.Column;
import dev.tidemark.api.schema.ColumnType;
import dev.tidemark.api.schema.Expression;
import dev.tidemark.api.schema.ForeignKey;
import dev.tidemark.api.schema.Generation;
import dev.tidemark.api.schema.Index;
import dev.tidemark.api.schema.NameCase;
import dev.tidemark.api.schema.TableName;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.api.schema.ValueKind;
import dev.tidemark.engine.internal.staging.Parcel;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import dev.tidemark.http.internal.message.Failure;
import dev.tidemark.http.internal.message.Offer;
import dev.tidemark.http.internal.message.Request;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;

/** One of each of the larger messages, with every kind of value. */
final class Messages {
  private Messages() {}

  static List<Record> all() {
    ReplicaId id = new ReplicaId(7);
    Dot dot = new Dot(id, 300);
    Knowledge vector = Knowledge.of(id, 300).with(new ReplicaId(-1), 2);
    Mark mark = new Mark(id, 300, 12345, 6);
    Version version = new Version(vector, dot, 5, dot, Version.Kind.MERGE, Map.of("v", dot));
    List<Object> values =
        Arrays.asList(
            1L,
            null,
            true,
            new BigDecimal("-1.500"),
            0.5f,
            -0.0,
            "größe",
            LocalDate.EPOCH,
            LocalTime.NOON,
            OffsetTime.parse("10:00+05:45"),
            LocalDateTime.MAX,
            OffsetDateTime.MIN,
            new UUID(-1, 1),
            new Unchanged(7));
    Batch batch =
        new Batch(
            List.of(
                new Batch.Section(
                    0,
                    List.of(
                        new Change(version, false, values, "fault"),
                        new Change(version, true, List.of(2L))))),
            99,
            "point",
            false);
    TableName name = new TableName("sales", "orders");
    Column column =
        new Column(
            "id",
            ColumnType.of(ValueKind.DECIMAL, 9, 2),
            false,
            Generation.IDENTITY,
            new Expression("1", Expression.Meaning.CONSTANT, 1L));
    TableSchema table =
        new TableSchema(
            name,
            List.of(column),
            List.of("id"),
            List.of(new Index("i", List.of("id"), Index.Kind.PLAIN, Set.of("id"), "")),
            List.of(
                new ForeignKey(
                    "f",
                    List.of("id"),
                    name,
                    List.of("id"),
                    ForeignKey.Action.CASCADE,
                    ForeignKey.Action.NO_ACTION)));
    ScopeSchema schema =
        new ScopeSchema(
            0,
            "H2",
            NameCase.UPPER,
            List.of(table),
            Map.of("orders", name),
            List.of(),
            Map.of(name, Share.FEWER_ROWS),
            Map.of(name, List.of("x")),
            Dropped.NONE,
            false,
            0);
    Offer offer =
        new Offer(
            schema,
            List.of(
                new Offer.Rules(
                    "orders", null, ColumnRules.ALL, "o", Map.of("a", "b"), Set.of("a", "c"))),
            false,
            1000);
    TableState state = TableState.ofVersionedRows(3, 2, vector, TableState.Load.SYNCED);
    TableSelection selection = new TableSelection(name, List.of("id"));
    FeedHeader header =
        new FeedHeader(
            mark,
            List.of(
                new FeedHeader.Table(
                    vector,
                    vector,
                    1,
                    1,
                    new FeedHeader.Baseline(vector, 1, RowChoice.InBuckets.all()))),
            2);
    ReadRequest.Table wanted =
        new ReadRequest.Table(
            selection,
            ReadRequest.Wanted.NEWS,
            1,
            vector,
            new RowChoice.WithKeys(List.of(List.of(1L))),
            List.of(List.of("k")));
    Parcel parcel = new Parcel(List.of(new Parcel.Piece(-5, true)), 9, null, true);
    return List.of(
        batch,
        parcel,
        new Answer.Standing(1, offer, 2, mark, List.of(state, state), null, "point"),
        new Answer.Opening(header, true),
        new Failure(Failure.Kind.SCOPE, List.of("one", "two")),
        new Request(
            "all",
            Map.of("rep", List.of(7L)),
            1,
            Set.of(2L),
            List.of(new Request.Acknowledgement("all", id, List.of(name), dot)),
            new Call.Greet(id, mark)),
        RawCalls.request(new Call.Read(id, List.of(wanted), null, 100, true, List.of(1L))),
        RawCalls.request(
            new Call.Prepare(new Additions(List.of(table), Map.of(name, List.of(column))))),
        RawCalls.request(
            new Call.Apply(
                id,
                Side.REMOTE,
                List.of(new Call.Apply.Target(selection, List.of(column), Share.WHOLE, 1, false)),
                ApplyMode.ATOMIC,
                10,
                ApplyRequest.Purpose.CHANGES,
                0,
                header,
                List.of(parcel))));
  }

  /**
   * Changes a few bytes, to random ones or to those that make a number huge, and may cut the rest.
   */
  static byte[] damage(byte[] sound, Random random) {
    byte[] bytes = sound.clone();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      int at = random.nextInt(bytes.length);
      if (random.nextInt(3) == 0) {
        Arrays.fill(bytes, at, Math.min(bytes.length, at + 1 + random.nextInt(5)), (byte) 0xFF);
      } else {
        bytes[at] = (byte) random.nextInt();
      }
    }
    return random.nextInt(8) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
  }
}
