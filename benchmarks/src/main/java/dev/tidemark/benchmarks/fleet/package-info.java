/** Benchmarks of many members, many tables, tiers and the agent. */
@NullMarked
package dev.tidemark.benchmarks.fleet;

import org.jspecify.annotations.NullMarked;
