package dev.tidemark.http;

import static dev.tidemark.testkit.ReplicasAssert.assertThatReplicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.ApplyMode;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.Side;
import dev.tidemark.api.protocol.ApplyRequest;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Mark;
import dev.tidemark.api.protocol.ReadRequest;
import dev.tidemark.api.protocol.ReplicaState;
import dev.tidemark.api.protocol.RowChoice;
import dev.tidemark.api.protocol.Share;
import dev.tidemark.api.protocol.TableSelection;
import dev.tidemark.api.protocol.Version;
import dev.tidemark.api.schema.TableSchema;
import dev.tidemark.engine.SyncOrchestrator;
import dev.tidemark.engine.internal.wire.Frames;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.internal.message.Call;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** An endpoint is sent real requests with a few bytes changed, under right checksums. */
class DamagedRequestsTest extends Scene {
  @Test
  void eachIsAnsweredAndTheOthersSyncOn() throws Exception {
    hub.execute(ITEM, "INSERT INTO item VALUES (1, 'first')");
    List<RuntimeException> unexpected = new CopyOnWriteArrayList<>();
    URI uri = serve(endpoint(ALL).onFailure(unexpected::add).build());
    SyncOrchestrator honest = calling(uri, "honest", member);
    honest.synchronize(ALL);
    ReplicaId identity = idOf(hub);
    Random random = new Random(9);
    Map<Integer, Integer> statuses = new TreeMap<>();

    for (int i = 0; i < 400; i++) {
      List<Record> parts = request(i);
      int damaged = random.nextInt(parts.size());
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      for (int part = 0; part < parts.size(); part++) {
        byte[] content = Wire.encode(parts.get(part));
        body.writeBytes(Frames.pack(part == damaged ? Messages.damage(content, random) : content));
      }
      HttpResponse<byte[]> response = RawCalls.post(uri, body.toByteArray());
      statuses.merge(response.statusCode(), 1, Integer::sum);
      if (response.statusCode() != 200) {
        assertThat(RawCalls.failureIn(response).texts()).allMatch(text -> text.endsWith("."));
      }
    }

    assertThat(unexpected).isEmpty();
    assertThat(statuses).containsKeys(200, 400, 403);
    member.execute("UPDATE item SET v = 'honest' WHERE id = 1");
    honest.synchronize(ALL);
    assertThatReplicas(hub, member).haveEqualRows("item");
    assertThat(idOf(hub)).isEqualTo(identity);
  }

  private List<Record> request(int number) {
    ReplicaId own = new ReplicaId(42);
    ReplicaState state = hub.provider().replica().state(ALL, null);
    TableSchema item = state.schema().tables().getFirst();
    TableSelection selection = new TableSelection(item.name(), item.columnNames());
    Dot dot = new Dot(own, number + 1L);
    Knowledge vector = Knowledge.of(own, dot.tick());
    FeedHeader header =
        new FeedHeader(
            new Mark(own, dot.tick(), 1),
            List.of(new FeedHeader.Table(vector, Knowledge.EMPTY, 0, 0, null)),
            1);
    Change row =
        new Change(
            new Version(vector, dot, 0, dot, Version.Kind.WRITE),
            false,
            List.of(1000L + number, "v"));
    ReadRequest.Table wanted =
        new ReadRequest.Table(
            selection, ReadRequest.Wanted.NEWS, 0, vector, RowChoice.InBuckets.all(), null);
    return switch (number % 4) {
      case 0 -> List.of(RawCalls.request(new Call.Greet(own, state.mark())));
      case 1 ->
          List.of(
              RawCalls.request(new Call.Read(own, List.of(wanted), null, 1 << 20, false, null)));
      default ->
          List.of(
              RawCalls.request(
                  new Call.Apply(
                      state.mark().replica(),
                      Side.REMOTE,
                      List.of(
                          new Call.Apply.Target(selection, item.columns(), Share.WHOLE, 0, false)),
                      ApplyMode.ATOMIC,
                      10,
                      ApplyRequest.Purpose.CHANGES,
                      0,
                      header,
                      List.of())),
              new Batch(List.of(new Batch.Section(0, List.of(row))), 50, null, true));
    };
  }
}
