package dev.tidemark.api.protocol;

import dev.tidemark.api.Scope;
import dev.tidemark.api.schema.TableName;
import java.util.Set;

/**
 * How a replica takes part in a scope. An endpoint decides that for itself.
 *
 * @param scope the scope to sync in place of the one that was asked for
 * @param withheld its tables that can be written, but neither read nor hashed
 */
public record Terms(Scope scope, Set<TableName> withheld) {}
