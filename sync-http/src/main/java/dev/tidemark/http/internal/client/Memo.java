package dev.tidemark.http.internal.client;

import dev.tidemark.api.Knowledge;
import dev.tidemark.http.internal.message.Offer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a client has been told of a scope, and need not be told again.
 *
 * @param ofState the large vectors of the last state
 * @param ofFeed those of the last feed, which the next state is likely to repeat
 */
record Memo(
    long offerHash,
    @Nullable Offer offer,
    Map<Long, Knowledge> ofState,
    Map<Long, Knowledge> ofFeed) {
  static final Memo BLANK = new Memo(0, null, Map.of(), Map.of());

  Map<Long, Knowledge> vectors() {
    Map<Long, Knowledge> all = new HashMap<>(ofState);
    all.putAll(ofFeed);
    return all;
  }

  Memo withFeed(Map<Long, Knowledge> vectors) {
    return new Memo(offerHash, offer, ofState, vectors);
  }
}
