package dev.tidemark.http.internal.server;

import dev.tidemark.api.StoreException;
import dev.tidemark.engine.internal.codec.Allowance;
import dev.tidemark.engine.internal.wire.Wire;
import dev.tidemark.http.Caller;
import dev.tidemark.http.internal.message.Answer;
import dev.tidemark.http.internal.message.Call;
import dev.tidemark.http.internal.message.Format;
import dev.tidemark.http.internal.message.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Takes a request from its credentials to its answer. It has the whole body before it asks for the
 * database.
 */
public final class Dispatcher {
  private static final int READ_BYTES = 16 << 10;
  private static final int MOST_ACKNOWLEDGEMENTS = 100; // The next sync repeats any others.

  private final Hub hub;
  private final Settings settings;
  private final Admission admission;

  public Dispatcher(Hub hub) {
    this.hub = hub;
    this.settings = hub.settings();
    this.admission = new Admission(settings.limits());
  }

  public void handle(Exchange exchange) throws IOException {
    if (!exchange.method().equals("POST")) {
      Reply.inPlainText(
          exchange, 405, Map.of("Allow", "POST"), "This is a Tidemark endpoint. It takes POST.");
      return;
    }
    Reply reply = new Reply(exchange);
    Visit visit = null;
    try {
      Caller caller = authenticate(exchange).orElse(null);
      if (caller == null) {
        Reply.inPlainText(
            exchange, 401, Map.of("WWW-Authenticate", "Bearer"), "The caller is not known.");
      } else if (!Format.isNamedBy(exchange.header("Content-Type"))) {
        Reply.inPlainText(
            exchange,
            415,
            Map.of("Accept", Format.CONTENT_TYPE),
            "It takes " + Format.CONTENT_TYPE + ".");
      } else {
        try (Memory.Account memory = hub.memory().open()) {
          Body body = new Body(readBody(exchange, memory), memory);
          visit = new Visit(hub, caller, body.next(Request.class), body, reply);
          if (!answer(visit, exchange)) {
            return;
          }
        }
        reply.finish();
      }
    } catch (RuntimeException e) {
      fail(reply, e, visit != null && visit.hearsOfRows());
    }
  }

  private Optional<Caller> authenticate(Exchange exchange) {
    try {
      return settings.authenticator().authenticate(exchange);
    } catch (RuntimeException e) {
      throw new StoreException("Its authenticator threw: " + e.getClass().getName(), e, true);
    }
  }

  private byte[] readBody(Exchange exchange, Allowance memory) throws IOException {
    long limit = settings.limits().requestBytes();
    Allowance size =
        Allowance.of(limit, () -> Refusal.tooLarge("A request has", limit, "Lower the batch size"));
    InputStream in = exchange.body();
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    byte[] chunk = new byte[READ_BYTES];
    Refusal refusal = null;
    for (int read = in.read(chunk); read >= 0; read = in.read(chunk)) {
      size.spend(read);
      // The rest is read even so, since a client that is still sending would miss the answer.
      if (refusal == null) {
        try {
          memory.spend(read);
          body.write(chunk, 0, read);
        } catch (Refusal e) {
          refusal = e;
        }
      }
    }
    if (refusal != null) {
      throw refusal;
    }
    return body.toByteArray();
  }

  /** Returns false if the answer is to come later. */
  private boolean answer(Visit visit, Exchange exchange) {
    Call call = visit.request().call();
    try (Admission.Place place = admission.enter()) {
      visit.request().acknowledgements().stream()
          .limit(MOST_ACKNOWLEDGEMENTS)
          .forEach(each -> Greetings.acknowledge(visit, each));
      if (call instanceof Call.Read read) {
        new Download(visit, read).send(place);
        return true;
      } else if (!(call instanceof Call.Await || call instanceof Call.Fetch)) {
        visit.answer(Calls.answer(visit, call));
        return true;
      }
    }
    if (call instanceof Call.Await await) {
      CompletableFuture<Boolean> news =
          visit.served().watch().await(await, visit.view().among(await.tables()));
      exchange.respondAfter(news, () -> tell(visit.reply(), news));
      return false;
    }
    Folders.send(visit, (Call.Fetch) call);
    return true;
  }

  private static void tell(Reply reply, CompletableFuture<Boolean> news) {
    reply.add(Wire.pack(new Answer.Flag(!news.isCancelled() && news.join())));
    reply.finish();
  }

  private void fail(Reply reply, RuntimeException failure, boolean hearsOfRows) {
    if (!reply.isBroken()) {
      reply.fail(Failures.describe(failure, hearsOfRows, settings.failureListener()));
    }
  }
}
