package io.flinkndf.benchmarks.pipeline;

import io.flinkndf.cli.embedded.EmbeddedFlink;
import io.flinkndf.job.CheckpointOptions.Backend;
import java.nio.file.Path;
import org.apache.flink.configuration.Configuration;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times RocksDB against the heap backend, with every key changing between any two checkpoints. */
public final class BackendBenchmark extends Benchmark {
    /** After this many, a default model has its full width. */
    public static final int EXAMPLES_TO_FULL_WIDTH = 12_500;

    @Mixin
    private Streams streams;

    @Option(names = "--keys")
    private int keys = 100;

    @Option(names = "--events", description = "Events in one measurement; each holds a checkpoint.")
    private int events = 150_000;

    @Option(names = "--rounds")
    private int rounds = 8;

    public static void main(String[] args) {
        new BackendBenchmark().launch("backends", args);
    }

    @Override
    void run(Path scratch) throws Exception {
        for (String name : streams.or("airlines")) {
            Workload workload = streams.read(name);
            try (EmbeddedFlink flink = EmbeddedFlink.start(2, new Configuration());
                    MemoryJob heap = new MemoryJob(flink, scratch, workload, keys, Backend.HEAP, null);
                    MemoryJob rocks = new MemoryJob(flink, scratch, workload, keys, Backend.ROCKSDB, null)) {
                heap.lap(keys * EXAMPLES_TO_FULL_WIDTH);
                rocks.lap(keys * EXAMPLES_TO_FULL_WIDTH);
                new Contest("events/s")
                        .side("heap", () -> heap.lap(events))
                        .side("RocksDB", () -> rocks.lap(events))
                        .warmUp(2)
                        .print(
                                keys + " busy keys, with a checkpoint every " + Contest.shown(events) + " events, on "
                                        + name,
                                rounds);
            }
        }
    }
}
