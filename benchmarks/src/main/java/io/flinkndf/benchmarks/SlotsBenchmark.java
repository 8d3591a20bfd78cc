package io.flinkndf.benchmarks;

import io.flinkndf.benchmarks.ZipfTraffic.Event;
import io.flinkndf.benchmarks.pipeline.BackendBenchmark;
import io.flinkndf.cli.embedded.EmbeddedFlink;
import io.flinkndf.core.LearnerOptions;
import io.flinkndf.flink.ManyKeysRocksDb;
import io.flinkndf.flink.OnlineForest;
import io.flinkndf.job.CheckpointOptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the same job on one slot and on two: once with many keys, and once with one model in shards. */
@Command(name = "slots", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class SlotsBenchmark implements Callable<Integer> {
    @Option(names = "--keys", description = "Equally busy keys; 0 leaves that job out.")
    private int keys = 100;

    @Option(names = "--key-events", description = "Events that are timed in each run with many keys.")
    private long keyEvents = 1_200_000;

    @Option(names = "--trees", description = "Trees of the sharded model.")
    private int trees = 64;

    @Option(names = "--shards", description = "Its shards; 0 leaves that job out.")
    private int shards = 2;

    @Option(
            names = "--shard-events",
            description = "Events that are timed in each run with shards, after as many more.")
    private long shardEvents = 250_000;

    @Option(names = "--rounds", description = "Pairs of runs, of which the one with the median ratio is shown.")
    private int rounds = 3;

    public static void main(String[] args) {
        System.exit(new CommandLine(new SlotsBenchmark()).execute(args));
    }

    private record Job(String name, LearnerOptions options, int keys, String backend, long warmUp, long events) {}

    private record Pair(TaskClock.Lap one, TaskClock.Lap two) {
        double ratio() {
            return two.eventsPerSecond() / one.eventsPerSecond();
        }
    }

    @Override
    public Integer call() throws Exception {
        try (EmbeddedFlink flink = EmbeddedFlink.start(2, new Configuration())) {
            if (keys > 0) {
                long warmUp = (long) keys * BackendBenchmark.EXAMPLES_TO_FULL_WIDTH;
                compare(flink, new Job(keys + " keys", LearnerOptions.defaults(), keys, "rocksdb", warmUp, keyEvents));
            }
            if (shards > 0) {
                LearnerOptions options =
                        LearnerOptions.builder().trees(trees).shards(shards).build();
                String name = trees + " trees in " + shards + " shards";
                compare(flink, new Job(name, options, 0, "hashmap", shardEvents, shardEvents));
            }
        }
        return 0;
    }

    private void compare(EmbeddedFlink flink, Job job) throws Exception {
        // One slot leaves the compiler a core of its own, and two do not, so it has to be done before either is timed.
        time(flink, job, 2);
        List<Pair> pairs = new ArrayList<>();
        while (pairs.size() < rounds) {
            pairs.add(new Pair(time(flink, job, 1), time(flink, job, 2)));
        }
        pairs.sort(Comparator.comparingDouble(Pair::ratio));
        Pair median = pairs.get(rounds / 2);
        System.out.printf(
                Locale.ROOT,
                "%s%n  one slot:  %s%n  two slots: %s%n  two slots against one: %.2f (all rounds: %s)%n",
                job.name(),
                median.one(),
                median.two(),
                median.ratio(),
                pairs.stream()
                        .map(pair -> String.format(Locale.ROOT, "%.2f", pair.ratio()))
                        .collect(Collectors.joining(", ")));
    }

    private static TaskClock.Lap time(EmbeddedFlink flink, Job job, int slots) throws Exception {
        Configuration settings = new Configuration()
                .set(CoreOptions.DEFAULT_PARALLELISM, slots)
                .set(PipelineOptions.MAX_PARALLELISM, 720)
                .set(PipelineOptions.OBJECT_REUSE, true)
                .set(StateBackendOptions.STATE_BACKEND, job.backend())
                .set(RocksDBOptions.OPTIONS_FACTORY, ManyKeysRocksDb.class.getName())
                .set(
                        CheckpointingOptions.CHECKPOINTING_INTERVAL,
                        CheckpointOptions.defaults().interval());
        OnlineForest<Event> forest = ZipfTraffic.forest(job.options());
        int keys = job.keys();
        return TaskClock.time(
                flink,
                settings,
                new ZipfTraffic(1, 1, false),
                keys > 0 ? forest.key(event -> event.index() % keys) : forest,
                job.warmUp(),
                job.events());
    }
}
