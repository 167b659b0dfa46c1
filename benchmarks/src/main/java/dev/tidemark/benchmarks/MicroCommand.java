package dev.tidemark.benchmarks;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "micro",
    showDefaultValues = true,
    description = "Times the codec and the decision loop for each row, with JMH.")
final class MicroCommand implements Callable<Integer> {
  @Option(names = "--seconds", paramLabel = "N", description = "To warm up, and again to measure.")
  int seconds = 5;

  @Mixin HelpOption help = new HelpOption();

  @Override
  public Integer call() throws RunnerException {
    Options options =
        new OptionsBuilder()
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .warmupIterations(seconds)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(seconds)
            .measurementTime(TimeValue.seconds(1))
            .shouldFailOnError(true)
            .build();
    new org.openjdk.jmh.runner.Runner(options).run();
    return 0;
  }
}
