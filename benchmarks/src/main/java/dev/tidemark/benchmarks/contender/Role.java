package dev.tidemark.benchmarks.contender;

/** What a contender is there for, which decides the workloads that it runs. */
public enum Role {
  FLOOR,
  IN_PROCESS,
  HTTP,
  /** It has its {@link Link#traffic} counted, and is not timed. */
  METERED,
  /** It works in other processes, for which embedded databases must be closed. */
  COMMAND_LINE,
  /** It is another product. */
  PEER
}
