/** JMH benchmarks of the engine's work for each row, with no database. */
@NullMarked
package dev.tidemark.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
