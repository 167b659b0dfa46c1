package dev.tidemark.api;

/** A host's own changes to its schema, such as a run of Flyway or Liquibase. */
@FunctionalInterface
public interface Migration {
  /** Makes the changes, on connections of its own, and commits them. */
  void run() throws Exception;
}
