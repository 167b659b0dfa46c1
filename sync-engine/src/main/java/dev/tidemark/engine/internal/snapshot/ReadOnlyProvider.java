package dev.tidemark.engine.internal.snapshot;

import dev.tidemark.api.ConflictLog;
import dev.tidemark.api.InvalidSettingException;
import dev.tidemark.api.Knowledge;
import dev.tidemark.api.ParkedRows;
import dev.tidemark.api.Scope;
import dev.tidemark.api.SyncProvider;
import dev.tidemark.api.protocol.Replica;

/** Carries a snapshot's replica to an orchestrator, which asks a provider for nothing else. */
public record ReadOnlyProvider(Replica replica) implements SyncProvider {

  static InvalidSettingException refusal() {
    return new InvalidSettingException("A snapshot can only be read. Ask its hub instead.");
  }

  @Override
  public void provision(Scope scope) {
    throw refusal();
  }

  @Override
  public String provisioningScript(Scope scope) {
    throw refusal();
  }

  @Override
  public void deprovision(Scope scope) {
    throw refusal();
  }

  @Override
  public void forceDeprovision(Scope scope) {
    throw refusal();
  }

  @Override
  public Knowledge knowledge(Scope scope) {
    throw refusal();
  }

  @Override
  public ConflictLog conflictLog() {
    throw refusal();
  }

  @Override
  public ParkedRows parkedRows() {
    throw refusal();
  }

  @Override
  public void close() {}
}
