package io.flinkndf.benchmarks;

import io.flinkndf.benchmarks.ZipfTraffic.Event;
import io.flinkndf.cli.embedded.EmbeddedFlink;
import io.flinkndf.flink.OnlineForest;
import io.flinkndf.flink.Scored;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.Collector;
import org.apache.flink.util.FileUtils;

/** Counts the predictions of all subtasks in this JVM, and times a stretch of them with the CPU that each task took. */
final class TaskClock implements FlatMapFunction<Scored<Event>, Void>, CheckpointListener {
    private static final long serialVersionUID = 1;

    /** What the names of the tasks' threads start with. */
    private static final List<String> TASKS = List.of("Source", "ndf-learner", "ndf-shards", "ndf-merge");

    private static final AtomicLong SEEN = new AtomicLong();
    private static final AtomicLong LAST_CHECKPOINT = new AtomicLong();
    private static volatile CompletableFuture<Reading> atStart = new CompletableFuture<>();
    private static volatile CompletableFuture<Lap> lap = new CompletableFuture<>();

    private final long warmUp;
    private final long events;

    /** {@code cpuMicros} is for one event, by task, and for the whole process. */
    record Lap(double eventsPerSecond, long checkpoints, Map<String, Double> cpuMicros) {
        @Override
        public String toString() {
            return String.format(
                            Locale.ROOT,
                            "%,9.0f events/s, %d checkpoints; us of CPU an event: ",
                            eventsPerSecond,
                            checkpoints)
                    + cpuMicros.entrySet().stream()
                            .map(task -> String.format(Locale.ROOT, "%s %.2f", task.getKey(), task.getValue()))
                            .collect(Collectors.joining(", "));
        }
    }

    private record Reading(long nanos, long checkpoint, Map<String, Long> cpuNanos) {}

    private TaskClock(long warmUp, long events) {
        this.warmUp = warmUp;
        this.events = events;
    }

    /** Runs a job with incremental checkpoints until that many events have followed its warm-up. One job at a time. */
    static Lap time(
            EmbeddedFlink flink,
            Configuration settings,
            ZipfTraffic traffic,
            OnlineForest<Event> forest,
            long warmUp,
            long events)
            throws Exception {
        SEEN.set(0);
        LAST_CHECKPOINT.set(0);
        atStart = new CompletableFuture<>();
        lap = new CompletableFuture<>();
        Path folder = Files.createTempDirectory("ndf-benchmark");
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(new Configuration(settings)
                .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
                .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
                .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder.toUri().toString()));
        forest.learn(env.fromSequence(0, Integer.MAX_VALUE).map(traffic))
                .predictions()
                .flatMap(new TaskClock(warmUp, events), Types.VOID)
                .sinkTo(new DiscardingSink<>());
        JobGraph graph = env.getStreamGraph().getJobGraph();
        flink.miniCluster().submitJob(graph).get();
        CompletableFuture<JobResult> end = flink.miniCluster().requestJobResult(graph.getJobID());
        CompletableFuture<Lap> failure = end.thenApply(result -> {
            throw new IllegalStateException(
                    "the job ended early", result.getSerializedThrowable().orElse(null));
        });
        try {
            return lap.applyToEither(failure, timed -> timed).join();
        } finally {
            flink.miniCluster()
                    .cancelJob(graph.getJobID())
                    .exceptionally(over -> null)
                    .get();
            end.get();
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    @Override
    public void flatMap(Scored<Event> scored, Collector<Void> out) {
        long seen = SEEN.incrementAndGet();
        if (seen == warmUp) {
            atStart.complete(read());
        } else if (seen == warmUp + events) {
            Reading last = read();
            Reading first = atStart.join();
            Map<String, Double> micros = new LinkedHashMap<>();
            last.cpuNanos.forEach(
                    (task, nanos) -> micros.put(task, (nanos - first.cpuNanos.getOrDefault(task, 0L)) / 1e3 / events));
            lap.complete(
                    new Lap(events * 1e9 / (last.nanos - first.nanos), last.checkpoint - first.checkpoint, micros));
        }
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        LAST_CHECKPOINT.set(checkpoint);
    }

    private static Reading read() {
        Map<String, Long> cpu = new LinkedHashMap<>();
        var threads = ManagementFactory.getThreadMXBean();
        var all = threads.getThreadInfo(threads.getAllThreadIds());
        for (String task : TASKS) {
            for (var thread : all) {
                if (thread != null && thread.getThreadName().startsWith(task)) {
                    cpu.merge(task, threads.getThreadCpuTime(thread.getThreadId()), Long::sum);
                }
            }
        }
        cpu.put(
                "all threads",
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos());
        return new Reading(System.nanoTime(), LAST_CHECKPOINT.get(), cpu);
    }
}
