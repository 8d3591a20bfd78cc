package io.flinkndf.benchmarks.pipeline;

import io.flinkndf.cli.embedded.EmbeddedFlink;
import io.flinkndf.connectors.event.Example;
import io.flinkndf.core.Learner;
import io.flinkndf.core.Row;
import io.flinkndf.job.CheckpointOptions.Backend;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.flink.configuration.Configuration;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times the Flink job from an in-memory source against the bare learner on the same events. */
public final class JobBenchmark extends Benchmark {
    private static final int TRIAL_EVENTS = 25_000;

    @Mixin
    private Streams streams;

    @Option(names = "--seconds", description = "About how long one measurement takes; each holds a checkpoint.")
    private double seconds = 1;

    @Option(names = "--rounds")
    private int rounds = 15;

    public static void main(String[] args) {
        new JobBenchmark().launch("job", args);
    }

    @Override
    void run(Path scratch) throws Exception {
        for (String name : streams.or("covertype", "airlines")) {
            Workload workload = streams.read(name);
            Bare trial = new Bare(workload);
            trial.lap(TRIAL_EVENTS);
            int events = (int) (seconds * trial.lap(TRIAL_EVENTS));
            Bare bare = new Bare(workload);
            try (EmbeddedFlink flink = EmbeddedFlink.start(1, new Configuration());
                    MemoryJob job = new MemoryJob(flink, scratch, workload, 1, Backend.HEAP, null)) {
                new Contest("events/s")
                        .side("bare learner", () -> bare.lap(events))
                        .side("Flink job", () -> job.lap(events))
                        .warmUp(7)
                        .print(
                                "The job from memory, with a checkpoint every " + Contest.shown(events) + " events, on "
                                        + name,
                                rounds);
            }
        }
    }

    private static final class Bare {
        private final Workload workload;
        private final Learner learner;
        private long next;

        Bare(Workload workload) {
            this.workload = workload;
            learner = Learner.create(workload.schema());
        }

        double lap(int events) throws InterruptedException {
            Lap lap = Lap.of(events, 0);
            for (int event = 0; event < events; event++) {
                Example example = workload.example(next++);
                Row row = workload.schema().row(example.values());
                Lap.pass(learner.predict(row));
                learner.learn(row, Objects.requireNonNull(example.label()));
            }
            return lap.eventsPerSecond();
        }
    }
}
