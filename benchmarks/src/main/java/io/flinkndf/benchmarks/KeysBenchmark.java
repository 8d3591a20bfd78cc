package io.flinkndf.benchmarks;

import io.flinkndf.benchmarks.ZipfTraffic.Event;
import io.flinkndf.cli.embedded.EmbeddedFlink;
import io.flinkndf.core.Learner;
import io.flinkndf.core.LearnerOptions;
import io.flinkndf.core.Model;
import io.flinkndf.core.Row;
import io.flinkndf.core.metrics.Monitor;
import io.flinkndf.flink.ManyKeysRocksDb;
import io.flinkndf.flink.OnlineForest;
import io.flinkndf.job.JobFile;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times many keys against one key, on the same events in the same run. */
@Command(name = "keys", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class KeysBenchmark implements Callable<Integer> {
    /** One key's speed is steady from its warm-up on. */
    private static final long MOST_EVENTS_OF_ONE_KEY = 2_000_000;

    @Option(names = "--model", description = "A job file's model section, such as '{hidden: 32}'.")
    private String model = "{}";

    private LearnerOptions options = LearnerOptions.defaults();

    @Option(names = "--keys", description = "Model keys, with Zipf-distributed traffic.")
    private int keys = 10_000;

    @Option(names = "--events", description = "Events that are timed, after a warm-up.")
    private long events = 1_000_000;

    @Option(names = "--checkpoint-seconds", description = "Time between checkpoints.")
    private int checkpointSeconds = 10;

    @Option(names = "--starts", split = ",", description = "What the keys hold at first.")
    private List<Start> starts = List.of(Start.values());

    public static void main(String[] args) {
        System.exit(new CommandLine(new KeysBenchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    /** What the keys hold when the timing begins. */
    private enum Start {
        EMPTY,
        /** Each has learned a mini-batch. */
        TRAINED,
        /** Each has a warm start of full width and has learned a mini-batch since, so its replay is short. */
        GROWN
    }

    @Override
    public Integer call() throws Exception {
        options = JobFile.parse("model: " + model).model();
        print("heap limit %,d MB, %s kernel", Runtime.getRuntime().maxMemory() >> 20, Learner.kernel());
        Model grown = printBytesPerKey(new ZipfTraffic(keys, options.batchSize(), false));
        double before = timeOneKey();
        for (Start start : starts) {
            OnlineForest<Event> forest = ZipfTraffic.forest(options).key(Event::key);
            double many = time(
                    String.format(Locale.ROOT, "%,d keys, %s", keys, start),
                    new ZipfTraffic(keys, options.batchSize(), start != Start.EMPTY),
                    start == Start.GROWN ? forest.warmStart(grown) : forest,
                    events);
            double after = timeOneKey();
            print("%s against one key's mean before and after: %.2f", start, 2 * many / (before + after));
            before = after;
        }
        return 0;
    }

    /** Returns the model that the key ends with. */
    private Model printBytesPerKey(ZipfTraffic traffic) {
        Learner learner = Learner.create(ZipfTraffic.SCHEMA, options);
        Monitor monitor = Monitor.create(ZipfTraffic.SCHEMA, options);
        Map<Learner.Part, Integer> parts = new HashMap<>();
        long index = 0;
        for (int examples : new int[] {1, options.batchSize() - 1, options.batchSize(), 1000, 4000, fullGrown()}) {
            while (index < examples) {
                Event event = traffic.map(index++);
                Row row = ZipfTraffic.SCHEMA.row(event.values());
                monitor.observe(learner.predict(row), monitor.baselines(), event.label());
                learner.learn(row, event.label());
            }
            learner.saveChanges((part, bytes) -> parts.put(part, bytes.length));
            Map<String, Integer> sizes = new TreeMap<>();
            parts.forEach((part, length) -> sizes.merge(part.name(), length, Integer::sum));
            sizes.put("METRICS", monitor.toBytes().length);
            print("stored bytes after %,d examples: %s", examples, sizes);
        }
        return learner.model();
    }

    /** Returns enough examples for a full replay by default, and for the full width where that is a power of two. */
    private int fullGrown() {
        return Math.max(20_000, 130 * options.hidden());
    }

    private double timeOneKey() throws Exception {
        ZipfTraffic traffic = new ZipfTraffic(keys, options.batchSize(), false);
        return time("one key", traffic, ZipfTraffic.forest(options), Math.min(events, MOST_EVENTS_OF_ONE_KEY));
    }

    /** Prints the lap, and returns its events a second. */
    private double time(String name, ZipfTraffic traffic, OnlineForest<Event> forest, long timed) throws Exception {
        Configuration settings = new Configuration()
                .set(CoreOptions.DEFAULT_PARALLELISM, 1)
                .set(StateBackendOptions.STATE_BACKEND, "rocksdb")
                .set(RocksDBOptions.OPTIONS_FACTORY, ManyKeysRocksDb.class.getName())
                .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(1024))
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(checkpointSeconds));
        try (EmbeddedFlink flink = EmbeddedFlink.start(1, settings)) {
            TaskClock.Lap lap = TaskClock.time(
                    flink, settings, traffic, forest, Math.max(traffic.warmUpEvents(), fullGrown()), timed);
            print("%-20s %s", name, lap);
            return lap.eventsPerSecond();
        }
    }

    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
