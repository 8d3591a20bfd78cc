package io.flinkndf.cli.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flinkndf.cli.data.JobFileText;
import io.flinkndf.cli.data.JsonOutput;
import io.flinkndf.connectors.event.EventLayout;
import io.flinkndf.job.JobFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * Writes the demo's job. Of a user's job file it takes only what is listed here, so that a demo can never reach their
 * broker, their checkpoints or their published models.
 */
final class DemoJob {
    /** The field that numbers the demo's events, and so is their predictions' id. */
    static final String ROW = "ndf_row";

    static final Duration REPORT_INTERVAL = Duration.ofSeconds(1);

    private DemoJob() {}

    static JobFile of(JobFile settings, EventLayout layout, String broker, Path checkpoints, boolean paced) {
        ObjectNode job = JsonOutput.MAPPER.createObjectNode();
        ObjectNode kafka = job.putObject("kafka")
                .put("bootstrap_servers", broker)
                .put("delivery", settings.kafka().delivery().name());
        ObjectNode flink = job.putObject("flink");
        if (!paced) {
            // Buffers fill by themselves, and the flushers would wake two thousand times a second.
            flink.put(ExecutionOptions.BUFFER_TIMEOUT.key(), "100ms");
            // The broker shares the cores, and its cost is by the request and by the byte.
            kafka.putObject("properties")
                    .put(ProducerConfig.LINGER_MS_CONFIG, "100")
                    .put(ProducerConfig.BATCH_SIZE_CONFIG, "524288")
                    .put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        }
        if (Objects.requireNonNullElse(settings.parallelism(), 1) == 1) {
            // Each buffer that the learner hands back wakes the source. More subtasks need many buffers, not large
            // ones.
            flink.put(TaskManagerOptions.MEMORY_SEGMENT_SIZE.key(), "128kb");
        }
        job.putObject("topics").put("events", "demo");
        ObjectNode events = job.putObject("events")
                .put("label", layout.label())
                .put("id", ROW)
                .put("key", layout.key())
                .put("time", layout.time())
                .put("weight", layout.weight());
        layout.passThrough().forEach(events.putArray("pass_through")::add);
        ObjectNode features = events.putObject("features");
        layout.schema().fields().forEach(field -> features.put(field.name(), JobFileText.typeOf(field)));
        job.set("model", JsonOutput.MAPPER.valueToTree(settings.model()));
        Duration window = settings.windows().size();
        // No batch is cut short by a timer, so the predictions are those of 'evaluate'.
        job.putObject("windows")
                .put("by", settings.windows().by().name())
                .put("size", window == null ? null : window.toMillis() + "ms")
                .put("flush_after", "0");
        job.putObject("keys").put("max_keys", settings.keys().maxKeys());
        // A paced stream has time to spare for a smooth curve on the dashboard.
        job.putObject("metrics")
                .put("every_examples", paced ? 100 : settings.metrics().everyExamples())
                .put("interval", REPORT_INTERVAL.toMillis() + "ms");
        job.putObject("checkpoints")
                .put("folder", checkpoints.toString())
                .put("interval", settings.checkpoints().interval().toMillis() + "ms")
                .put("backend", Objects.toString(settings.checkpoints().backend(), null));
        job.put("parallelism", settings.parallelism()).put("explain", settings.explain());
        job.put("warm_start", settings.warmStart());
        return JobFile.parse(job.toPrettyString());
    }
}
