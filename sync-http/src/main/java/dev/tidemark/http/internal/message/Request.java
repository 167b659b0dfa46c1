package dev.tidemark.http.internal.message;

import dev.tidemark.api.ReplicaId;
import dev.tidemark.api.protocol.Dot;
import dev.tidemark.api.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One call, which stands alone.
 *
 * @param scope the scope's name; its content is the endpoint's
 * @param parameters the values that the caller would like its filters to have
 * @param offer the hash of the {@link Offer} that the caller holds, or 0
 * @param vectors the hashes of the large vectors that it holds
 * @param acknowledgements those that have waited for a request to go with
 */
public record Request(
    String scope,
    Map<String, List<Object>> parameters,
    long offer,
    Set<Long> vectors,
    List<Acknowledgement> acknowledgements,
    Call call) {

  /** Says that a reader has applied some tables up to a tick of the served replica. */
  public record Acknowledgement(String scope, ReplicaId reader, List<TableName> tables, Dot upTo) {}
}
