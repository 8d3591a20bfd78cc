package io.flinkndf.benchmarks.pipeline;

import io.flinkndf.cli.data.JsonOutput;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times {@code ndf demo --data} against {@code ndf evaluate} on a whole file, each in a cold JVM. */
public final class KafkaBenchmark extends Benchmark {
    @Mixin
    private Streams streams;

    @Option(names = "--rounds")
    private int rounds = 3;

    public static void main(String[] args) {
        new KafkaBenchmark().launch("kafka", args);
    }

    @Override
    void run(Path scratch) throws Exception {
        for (String name : streams.or("covertype")) {
            String file = streams.file(name).toString();
            new Contest("events/s")
                    .side("ndf evaluate", () -> rate(scratch, "evaluate", file, "--label", Workload.LABEL, "--json"))
                    .side(
                            "ndf demo --data",
                            () -> rate(scratch, "demo", "--data", file, "--label", Workload.LABEL, "--json"))
                    .print("Kafka to Kafka on all of " + name, rounds);
        }
    }

    private static double rate(Path scratch, String... command) throws IOException, InterruptedException {
        return JsonOutput.MAPPER
                .readTree(ndfProcess(scratch, command))
                .required("events_per_second")
                .asDouble();
    }
}
