package dev.tidemark.http.internal.server;

import dev.tidemark.api.ConflictResolver;
import dev.tidemark.api.Scope;
import dev.tidemark.http.Authenticator;
import dev.tidemark.http.Caller;
import dev.tidemark.http.EndpointLimits;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** What the host has said of an endpoint. */
public record Settings(
    List<Scope> scopes,
    Authenticator authenticator,
    Set<String> choices,
    ConflictResolver resolver,
    Map<String, ConflictResolver> tableResolvers,
    Map<String, BiFunction<Caller, Scope, Path>> folders,
    EndpointLimits limits,
    Consumer<RuntimeException> failureListener,
    boolean asMember) {}
