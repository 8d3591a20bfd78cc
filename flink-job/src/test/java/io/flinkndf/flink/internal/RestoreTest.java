package io.flinkndf.flink.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkndf.core.Field;
import io.flinkndf.core.ModelFile;
import io.flinkndf.core.ModelFormatException;
import io.flinkndf.core.Prediction;
import io.flinkndf.core.Row;
import io.flinkndf.core.Schema;
import io.flinkndf.core.join.JoinOptions;
import io.flinkndf.flink.ModelFeed;
import io.flinkndf.flink.OnlineForest;
import io.flinkndf.flink.SnapshotOptions;
import io.flinkndf.flink.Visit;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.junit.jupiter.api.Test;

class RestoreTest {
    private static final List<Visit> VISITS = Visit.stream(300, 3);
    private static final JoinOptions LATE = JoinOptions.waitingFor(Duration.ofHours(1));
    private static final Schema OTHER = Schema.of(Field.number("z"), Field.number("x"));

    @OnBothBackends
    void restartsInMidBatchAndMidWindowChangeNoBit(Backend backend) throws Exception {
        OnlineForest<Visit> forest = Visit.forest().snapshots(SnapshotOptions.atEnd());
        List<Prediction> predictions = new ArrayList<>();
        Bench.Saved saved = null;
        int from = 0;
        for (int to : new int[] {5, 40, 41, 190}) {
            try (Bench bench = new Bench(backend, forest, null, saved)) {
                bench.pass(1);
                bench.send(VISITS.subList(from, to));
                predictions.addAll(bench.predictions());
                saved = bench.save().after(Duration.ofDays(1).toMillis());
                // What follows a checkpoint is lost, and must not reach back into it.
                bench.send(VISITS.subList(to, to + 50));
                bench.save();
            }
            from = to;
        }
        try (Bench resumed = new Bench(backend, forest, null, saved);
                Bench whole = new Bench(backend, forest)) {
            resumed.send(VISITS.subList(from, VISITS.size()));
            resumed.end();
            whole.send(VISITS);
            whole.end();

            predictions.addAll(resumed.predictions());
            assertThat(predictions).isEqualTo(Visit.inProcess(VISITS));
            assertThat(resumed.lastMetrics().metrics())
                    .isEqualTo(whole.lastMetrics().metrics());
            assertThat(whole.lastModels()).hasSize(3).allSatisfy((site, model) -> {
                assertThat(model.examplesLearned()).isEqualTo(100);
                assertThat(ModelFile.toBytes(resumed.lastModels().get(site))).isEqualTo(ModelFile.toBytes(model));
            });
        }
    }

    @OnBothBackends
    void aRestoreThatDoesNotFitIsRefusedAtTheStartWithTheDifference(Backend backend) throws Exception {
        Bench.Saved saved = trained(backend);

        assertRefused(
                backend, Visit.forest().options(Visit.SMALL.toBuilder().depth(4).build()), saved, "depth was 3");
        assertRefused(
                backend, withOtherFeatures(), saved, "feature y (number) was removed; feature z (number) was added");
        assertRefused(
                backend,
                OnlineForest.of(Visit.SCHEMA, Visit::fill).label(Visit::label).options(Visit.SMALL),
                saved,
                "the state holds one model for each key, and the job has one global model");
    }

    @Test
    void stateFromANewerReleaseIsRefused() throws Exception {
        int newer = StateFormat.VERSION + 1;
        Bench.Saved saved;
        try (Bench bench = new Bench(Backend.HEAP, Visit.forest())) {
            ((LearnerOperator<?>) bench.learner.getOperator())
                    .getOperatorStateBackend()
                    .getBroadcastState(StoredSetup.descriptor())
                    .put("format", Integer.toString(newer).getBytes(StandardCharsets.UTF_8));
            saved = bench.save();
        }
        assertRefused(Backend.HEAP, Visit.forest().resetModels("even so"), saved, "from a newer release");

        byte[] record = new KeyRecord().toBytes();
        record[3]++;
        assertThatThrownBy(() -> KeyRecord.fromBytes(record)).hasMessageContaining("from a newer release");
        assertThatThrownBy(
                        () -> new CodecSerializer.Snapshot<>().readSnapshot(newer, new DataInputDeserializer(), null))
                .hasMessageContaining("from a newer release");
    }

    @Test
    void aDamagedModelEndsTheJobWhenItIsFirstRead() throws Exception {
        try (Bench bench = new Bench(Backend.HEAP, Visit.forest(), null, trained(Backend.HEAP))) {
            KeyStore store = new KeyStore((LearnerOperator<?>) bench.learner.getOperator());
            store.select("site0");
            store.chunksOf("PARAMETERS").put(0, new byte[1]);

            assertThatThrownBy(() -> bench.probe("site0"))
                    .isInstanceOf(SuppressRestartsException.class)
                    .cause()
                    .hasMessageStartingWith("the saved state cannot be read");
        }
    }

    @OnBothBackends
    void aResetHappensOnceForEachToken(Backend backend) throws Exception {
        OnlineForest<Visit> forest = withOtherFeatures().resetModels("second try");
        Bench.Saved saved;
        try (Bench bench = new Bench(backend, forest, null, trained(backend))) {
            assertThat(bench.probe("site0")).isEqualTo(Prediction.NONE);
            bench.send(Visit.stream(8, 1));
            saved = bench.save();
        }
        try (Bench bench = new Bench(backend, withOtherFeatures(), null, saved)) {
            saved = bench.save();
        }
        try (Bench bench = new Bench(backend, forest, null, saved)) {
            assertThat(bench.probe("site0").examplesLearned()).isEqualTo(8);
        }
    }

    @OnBothBackends
    void aResetKeepsTheEventsThatAwaitLabels(Backend backend) throws Exception {
        Bench.Saved saved;
        try (Bench bench = new Bench(backend, Visit.forest(), LATE, null)) {
            bench.send(VISITS);
            bench.send(new Visit("waits", "site0", 7, 8, null, 300));
            saved = bench.save();
        }
        OnlineForest<Visit> forest =
                withOtherFeatures().resetModels("1").snapshots(new SnapshotOptions(1, Duration.ZERO, true));
        try (Bench bench = new Bench(backend, forest, LATE, saved)) {
            bench.label("waits", "yes", 400);
            bench.end();

            assertThat(bench.feed(ModelFeed.Example.class))
                    .extracting(ModelFeed.Example::values)
                    .containsExactly(new double[] {Double.NaN, 7});
            assertThat(bench.lastModels()).containsOnlyKeys("site0");
            assertThat(bench.lastModels().get("site0").examplesLearned()).isEqualTo(1);
        }
        assertRefused(backend, Visit.forest(), saved, "events that await late labels");
    }

    @Test
    void afterAResetToOneGlobalModelAKeysWaitingEventBringsNoModelBack() throws Exception {
        Bench.Saved saved;
        try (Bench bench = new Bench(Backend.HEAP, Visit.forest(), LATE, null)) {
            bench.send(new Visit("waits", "site0", 7, 8, null, 300));
            saved = bench.save();
        }
        OnlineForest<Visit> global = OnlineForest.of(Visit.SCHEMA, Visit::fill)
                .id(Visit::id)
                .options(Visit.SMALL)
                .snapshots(SnapshotOptions.atEnd())
                .resetModels("1");
        try (Bench bench = new Bench(Backend.HEAP, global, LATE, saved)) {
            bench.label("waits", "yes", 400);
            bench.end();

            assertThat(bench.lastModels()).isEmpty();
            assertThat(bench.rejected())
                    .singleElement()
                    .satisfies(rejected -> assertThat(rejected.reason()).contains("lost its model key"));
        }
    }

    @OnBothBackends
    void whenCopiesAreTurnedOnEveryQuietKeyIsCopiedOnce(Backend backend) throws Exception {
        OnlineForest<Visit> forest =
                Visit.forest().snapshots(new SnapshotOptions(Long.MAX_VALUE, Duration.ofSeconds(1), false));
        Bench.Saved saved;
        try (Bench bench = new Bench(backend, forest, null, trained(backend))) {
            bench.pass(1000);
            assertThat(bench.lastModels()).containsOnlyKeys("site0", "site1", "site2");
            saved = bench.save();
        }
        try (Bench bench = new Bench(backend, forest, null, saved)) {
            bench.pass(1000);
            assertThat(bench.lastModels()).isEmpty();
        }
    }

    @Test
    void aChangedLearningRateTakesEffectAndKeepsTheModel() throws Exception {
        Bench.Saved saved = trained(Backend.HEAP);
        OnlineForest<Visit> faster =
                Visit.forest().options(Visit.SMALL.toBuilder().learningRate(0.1).build());
        try (Bench changed = new Bench(Backend.HEAP, faster, null, saved);
                Bench same = new Bench(Backend.HEAP, Visit.forest(), null, saved)) {
            assertThat(changed.probe("site0")).isEqualTo(same.probe("site0"));
            changed.send(Visit.stream(8, 1));
            same.send(Visit.stream(8, 1));
            assertThat(changed.probe("site0").probabilities())
                    .isNotEqualTo(same.probe("site0").probabilities());
        }
    }

    private static OnlineForest<Visit> withOtherFeatures() {
        return OnlineForest.of(OTHER, (Visit visit, Row row) -> row.set("x", visit.x()))
                .label(Visit::label)
                .key(Visit::site)
                .id(Visit::id)
                .options(Visit.SMALL);
    }

    private static Bench.Saved trained(Backend backend) throws Exception {
        try (Bench bench = new Bench(backend, Visit.forest())) {
            bench.send(VISITS);
            return bench.save();
        }
    }

    private static void assertRefused(Backend backend, OnlineForest<Visit> forest, Bench.Saved saved, String reason) {
        assertThatThrownBy(() -> new Bench(backend, forest, null, saved).close())
                .isInstanceOf(SuppressRestartsException.class)
                .cause()
                .isInstanceOf(ModelFormatException.class)
                .hasMessageContaining(reason);
    }
}
