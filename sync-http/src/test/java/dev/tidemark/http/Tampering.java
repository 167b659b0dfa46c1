package dev.tidemark.http;

import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.protocol.Batch;
import dev.tidemark.api.protocol.Change;
import dev.tidemark.api.protocol.ChangeFeed;
import dev.tidemark.api.protocol.Deadline;
import dev.tidemark.api.protocol.FeedHeader;
import dev.tidemark.api.protocol.Replica;
import dev.tidemark.api.protocol.Terms;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Makes providers that do not keep to the protocol, or that a test looks into. */
final class Tampering {
  private Tampering() {}

  /** Syncs the scope that it is asked for, whatever the endpoint has said. */
  static SyncProvider deafToTerms(SyncProvider remote) {
    return routed(
        remote,
        (self, method, args) ->
            method.getName().equals("terms")
                ? new Terms((Scope) args[0], Set.of())
                : invoke(remote.replica(), method, args));
  }

  /** Alters what each upload says of its tables, and each of its rows. */
  static SyncProvider uploading(
      SyncProvider remote, UnaryOperator<FeedHeader.Table> state, UnaryOperator<Change> row) {
    return routed(
        remote,
        (self, method, args) -> {
          if (method.getName().equals("apply")) {
            args[1] = new Altered((ChangeFeed) args[1], state, row);
          }
          return invoke(remote.replica(), method, args);
        });
  }

  /** Runs an action with the deadline of each apply, before it starts. */
  static SyncProvider beforeApplying(SyncProvider provider, Consumer<Deadline> action) {
    return routed(
        provider,
        (self, method, args) -> {
          if (method.getName().equals("apply")) {
            action.accept((Deadline) args[2]);
          }
          return invoke(provider.replica(), method, args);
        });
  }

  /** Runs an action before every call. */
  static SyncProvider watching(SyncProvider provider, Runnable action) {
    return routed(
        provider,
        (self, method, args) -> {
          action.run();
          return invoke(provider.replica(), method, args);
        });
  }

  private static SyncProvider routed(SyncProvider provider, InvocationHandler calls) {
    Replica replica = proxy(Replica.class, calls);
    return proxy(
        SyncProvider.class,
        (self, method, args) ->
            method.getName().equals("replica") ? replica : invoke(provider, method, args));
  }

  static Object invoke(Object target, Method method, Object[] args) throws Throwable {
    try {
      return method.invoke(target, args);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private record Altered(
      ChangeFeed feed, UnaryOperator<FeedHeader.Table> state, UnaryOperator<Change> row)
      implements ChangeFeed {
    @Override
    public FeedHeader header() {
      FeedHeader header = feed.header();
      return new FeedHeader(header.source(), header.tables().stream().map(state).toList(), 0);
    }

    @Override
    public Batch next() {
      Batch batch = feed.next();
      return new Batch(
          batch.sections().stream()
              .map(each ->
                  new Batch.Section(each.table(), each.changes().stream().map(row).toList()))
              .toList(),
          batch.bytes(),
          batch.resumePoint(),
          batch.last());
    }

    @Override
    public void close() {
      feed.close();
    }
  }
}
