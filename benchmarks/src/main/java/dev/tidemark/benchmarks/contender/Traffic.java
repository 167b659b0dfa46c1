package dev.tidemark.benchmarks.contender;

/** What has crossed the network between member and hub so far. */
public record Traffic(long bytes, long roundTrips) {}
