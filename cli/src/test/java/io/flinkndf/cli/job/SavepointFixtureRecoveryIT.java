package io.flinkndf.cli.job;

import static io.flinkndf.cli.job.TestJob.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkndf.cli.embedded.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every release must resume from the savepoints of the releases before it. Each holds a model, events that await their
 * labels, labels that await their events, and offsets. To make one for a new format, and never to mend an earlier one:
 *
 * <pre>
 * ./mvnw -Dquick -pl cli -am verify -Dtest=none -Dit.test=SavepointFixtureRecoveryIT -Dsavepoint=NAME
 * </pre>
 */
class SavepointFixtureRecoveryIT {
    private static final Path FIXTURES = Path.of("src/test/savepoints").toAbsolutePath();
    private static final List<Payment> LEARNED = Payment.range(0, 300);
    private static final List<Payment> WAITING = Payment.range(1000, 1040);
    private static final List<Payment> TO_COME = Payment.range(1040, 1055);

    @TempDir
    static Path folder;

    private static TestJob original;

    @BeforeAll
    static void fillTheTopics() throws Exception {
        original = settingsOf(new TestJob(folder, "fixture", 1));
        SharedKafka.send(original.fraudLabels(all(LEARNED, WAITING.subList(0, 20), TO_COME)));
        original.send(all(LEARNED, WAITING), Payment::unlabelledJson);
        String release = System.getProperty("savepoint");
        if (release != null) {
            make(FIXTURES.resolve(release));
        }
        SharedKafka.send(original.fraudLabels(WAITING.subList(20, 40)));
        original.send(all(TO_COME, Payment.range(2000, 2005)), Payment::unlabelledJson);
    }

    @ParameterizedTest
    @ValueSource(strings = {"heap", "rocksdb"})
    void everyReleasesSavepointResumes(String backend) throws Exception {
        for (Path savepoint : fixtures()) {
            TestJob job = successor().set("checkpoints.backend", backend);
            try (RunningJob running =
                    SharedFlink.runFrom(savepoint.toString(), job.file().with("name: " + job.name()))) {
                eventually(() -> job.assertLearnedOnce("", all(LEARNED, WAITING, TO_COME)));
                assertThat(job.awaitPrediction(2004)).hasSize(TO_COME.size() + 5);
                assertThat(job.predictions().get(0).get("examples_learned").intValue())
                        .isEqualTo(LEARNED.size());
                assertThat(running.isRunning()).isTrue();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"heap", "rocksdb"})
    void stateFromANewerReleaseIsRefused(String backend) throws Exception {
        Path newer = folder.resolve("newer-" + backend);
        copy(fixtures().get(0), newer);
        // The entry "format" of the learner's setup: a key's length and text, then a value's.
        String entry = "\7format\0\0\0\1";
        String metadata = Files.readString(newer.resolve("_metadata"), ISO_8859_1);
        assertThat(metadata).contains(entry + "1");
        Files.writeString(newer.resolve("_metadata"), metadata.replace(entry + "1", entry + "9"), ISO_8859_1);

        assertThatThrownBy(() -> SharedFlink.runFrom(
                                newer.toString(),
                                successor().set("checkpoints.backend", backend).file())
                        .close())
                .hasMessageContaining("format version 9, from a newer release");
    }

    private static TestJob settingsOf(TestJob job) {
        return job.withLateLabels(1).publishing().set("checkpoints.backend", "heap");
    }

    private static TestJob successor() {
        return settingsOf(new TestJob(folder, 1))
                .set("topics.events", original.name())
                .set("topics.labels", original.labelsTopic());
    }

    private static void make(Path fixture) throws Exception {
        try (RunningJob running = SharedFlink.run(original.file())) {
            original.awaitPrediction(1039);
            eventually(() -> original.assertLearnedOnce("", LEARNED));
            FileUtils.deleteDirectory(fixture.toFile());
            copy(Path.of(new org.apache.flink.core.fs.Path(running.stop()).getPath()), fixture);
        }
    }

    private static List<Path> fixtures() throws IOException {
        try (Stream<Path> releases = Files.list(FIXTURES)) {
            List<Path> all = releases.sorted().toList();
            assertThat(all).isNotEmpty();
            return all;
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        FileUtils.copyDirectory(from.toFile(), to.toFile());
    }

    @SafeVarargs
    private static List<Payment> all(List<Payment>... parts) {
        List<Payment> all = new ArrayList<>();
        for (List<Payment> part : parts) {
            all.addAll(part);
        }
        return all;
    }
}
