package dev.tidemark.http;

import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.SyncDirection;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Who is calling an endpoint, and what the host lets it do. Immutable.
 *
 * @param name owns the replicas that it brings, so it must outlast a change of credentials
 * @param parameters values of the filters' parameters, which replace any that it asks for
 * @param scopes the scopes that it may sync, or empty for all
 * @param direction which way its changes may travel
 * @param isTrusted see {@link #trusted}
 */
public record Caller(
    String name,
    Map<String, Object> parameters,
    Set<String> scopes,
    SyncDirection direction,
    boolean isTrusted) {

  /** Checks that the caller has a name. */
  public Caller {
    InvalidSettingException.check(!name.isBlank(), "A caller needs a name.");
    parameters = Map.copyOf(parameters);
    scopes = Set.copyOf(scopes);
  }

  /** Returns a caller that may sync every scope of the endpoint, both ways. */
  public static Caller named(String name) {
    return new Caller(name, Map.of(), Set.of(), SyncDirection.BOTH, false);
  }

  /** Gives a parameter of the filters a value, or a collection of values. */
  public Caller withParameter(String parameter, Object value) {
    Map<String, Object> next = new HashMap<>(parameters);
    next.put(parameter, value instanceof Collection<?> values ? List.copyOf(values) : value);
    return new Caller(name, next, scopes, direction, isTrusted);
  }

  /** Lets it sync only the scopes with these names. */
  public Caller withScopes(String... names) {
    InvalidSettingException.check(
        names.length > 0, "Caller " + name + " would have no scope. Refuse it instead.");
    return new Caller(name, parameters, Set.copyOf(List.of(names)), direction, isTrusted);
  }

  /** Lets it only download, or only upload. */
  public Caller withDirection(SyncDirection direction) {
    return new Caller(name, parameters, scopes, direction, isTrusted);
  }

  /**
   * Believes what it says of other replicas, as the peers of a ring or mesh must, and lets it
   * repair from tables that it may not upload. Its scopes, filters and directions still hold.
   */
  public Caller trusted() {
    return new Caller(name, parameters, scopes, direction, true);
  }
}
