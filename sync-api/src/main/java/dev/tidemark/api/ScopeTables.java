package dev.tidemark.api;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A scope's tables. It keeps what every sync asks of it, so that a long list costs no more. */
final class ScopeTables extends AbstractList<ScopeTable> implements RandomAccess {
  private final List<ScopeTable> tables;
  private final int hash;
  private volatile @Nullable ScopeTables forLocalSide;

  private ScopeTables(List<ScopeTable> tables) {
    this.tables = List.copyOf(tables);
    this.hash = this.tables.hashCode();
  }

  static ScopeTables of(List<ScopeTable> tables) {
    return tables instanceof ScopeTables same ? same : new ScopeTables(tables);
  }

  ScopeTables forLocalSide() {
    ScopeTables local = forLocalSide;
    if (local == null) {
      local = new ScopeTables(tables.stream().map(ScopeTable::forLocalSide).toList());
      forLocalSide = local;
    }
    return local;
  }

  @Override
  public ScopeTable get(int position) {
    return tables.get(position);
  }

  @Override
  public int size() {
    return tables.size();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return super.equals(other);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
