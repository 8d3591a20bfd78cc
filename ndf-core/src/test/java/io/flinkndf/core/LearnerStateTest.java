package io.flinkndf.core;

import static io.flinkndf.core.Streams.MIXED;
import static io.flinkndf.core.Streams.SMALL;
import static io.flinkndf.core.Streams.bytes;
import static io.flinkndf.core.Streams.run;
import static io.flinkndf.core.Streams.saved;
import static io.flinkndf.core.Streams.trained;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkndf.core.Learner.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LearnerStateTest {
    private static final Schema EVERY_TYPE =
            Schema.of(Field.number("n"), Field.trend("r"), Field.category("c"), Field.vector("v", 2), Field.time("t"));

    /** Small limits, so that the replay wraps round and categories and classes are displaced. */
    @Property(tries = 12, seed = "1")
    void aRestoreAtAnyPointChangesNothing(@ForAll long seed, @ForAll Optimizer optimizer, @ForAll boolean adaptive) {
        LearnerOptions options = SMALL.toBuilder()
                .optimizer(optimizer)
                .adaptive(adaptive)
                .replayRows(400)
                .maxCategories(20)
                .maxClasses(6)
                .leafWindow(50)
                .build();
        Learner uninterrupted = Learner.create(EVERY_TYPE, options);
        Learner restored = Learner.create(EVERY_TYPE, options);
        Map<Part, byte[]> store = new HashMap<>();
        Random random = new Random(seed);
        for (int i = 0; i < 1500; i++) {
            Row row = EVERY_TYPE
                    .row()
                    .set("n", i % 17 == 16 ? Double.NaN : random.nextGaussian())
                    .set("r", random.nextDouble())
                    .set("c", random.nextInt(40))
                    .set("v", new double[] {i, random.nextInt(2)})
                    .set("t", 1.7e12 + 1e6 * i);
            Row twin = EVERY_TYPE.row(row.values().clone());
            String label = i % 200 == 199 ? "junk " + i : "class " + random.nextInt(3);
            assertThat(restored.predict(twin)).isEqualTo(uninterrupted.predict(row));
            uninterrupted.learn(row, label, 1 + i % 3);
            restored.learn(twin, label, 1 + i % 3);
            if (random.nextInt(25) == 0) {
                restored.saveChanges(store::put);
                restored = Learner.restore(EVERY_TYPE, options, store::get);
            }
        }
        restored.saveChanges(store::put);
        saved(uninterrupted)
                .forEach((part, bytes) ->
                        assertThat(store.get(part)).as(part.name()).isEqualTo(bytes));
    }

    @Test
    void partsAreReadAndWrittenOnlyWhenNeeded() {
        Map<Part, byte[]> store = saved(trained(SMALL, 64));
        List<Part> read = new ArrayList<>();
        Learner learner = Learner.restore(MIXED, SMALL, part -> {
            read.add(part);
            return store.get(part);
        });
        learner.predict(MIXED.row());
        assertThat(learner.unsavedBytes()).isZero();
        learner.learn(MIXED.row(), "same");
        assertThat(read).containsExactly(Part.PARAMETERS, Part.PENDING);
        assertThat(saved(learner)).containsOnlyKeys(Part.PENDING);
    }

    @Test
    void theTwoMomentsAndTheAverageAreStoredInSixteenBits() {
        Map<Part, byte[]> store = saved(trained(LearnerOptions.defaults(), 13_000));
        assertThat((double) store.get(Part.TRAINING).length / store.get(Part.PARAMETERS).length)
                .isBetween(1.3, 1.7);
    }

    @Property(tries = 6, seed = "2")
    void theUnsavedBytesAreAboutWhatASaveWrites(
            @ForAll @IntRange(min = 1000, max = 4000) int examples, @ForAll boolean adaptive) {
        Learner learner = trained(LearnerOptions.builder().adaptive(adaptive).build(), examples);
        double expected = (double) learner.unsavedBytes();
        assertThat(saved(learner).values().stream()
                                .mapToInt(bytes -> bytes.length)
                                .sum()
                        / expected)
                .isBetween(0.85, 1.05);
    }

    @Test
    void aMiniBatchMovesFewOfTheReplaysPagesAndASmallerReplayEmptiesTheRest() {
        Map<Part, byte[]> store = saved(trained(SMALL, 16_000));
        List<Part> read = new ArrayList<>();
        Learner learner = Learner.restore(MIXED, SMALL, part -> {
            read.add(part);
            return store.get(part);
        });
        run(learner, Streams::mixed, 32, 2);
        assertThat(store).hasSize(3 + 63);
        assertThat(read).doesNotHaveDuplicates().hasSizeBetween(3 + 2, 3 + 32);
        assertThat(saved(learner)).hasSize(3 + 1);

        Learner smaller =
                Learner.restore(MIXED, SMALL.toBuilder().replayRows(100).build(), store::get);
        run(smaller, Streams::mixed, 32, 2);
        smaller.saveChanges(store::put);
        assertThat(store.values()).filteredOn(bytes -> bytes.length > 0).hasSize(3 + 1);
    }

    @Test
    void aReplayThatIsResizedWithoutAStepIsStillSavedWhole() {
        LearnerOptions smaller = SMALL.toBuilder().replayRows(100).build();
        Map<Part, byte[]> store = saved(trained(SMALL, 2048));
        Learner direct = Learner.restore(MIXED, smaller, Map.copyOf(store)::get);
        Learner idle = Learner.restore(MIXED, smaller, store::get);
        idle.closeWindow();
        assertThat(idle.modelVersion()).isEqualTo(direct.modelVersion());
        idle.saveChanges(store::put);

        Learner later = Learner.restore(MIXED, smaller, store::get);
        run(later, Streams::mixed, 64, 2);
        run(direct, Streams::mixed, 64, 2);
        assertThat(bytes(later)).isEqualTo(bytes(direct));
    }

    @Test
    void aRestoreWithNoReplayLearnsNoOldRowAgain() {
        LearnerOptions none = SMALL.toBuilder().replayRows(0).build();
        Map<Part, byte[]> remembering = saved(trained(SMALL, 32));
        Map<Part, byte[]> blank = saved(trained(none, 32));
        Learner switchedOff = Learner.restore(MIXED, none, remembering::get);
        Learner neverOn = Learner.restore(MIXED, none, blank::get);
        run(switchedOff, Streams::mixed, 64, 2);
        run(neverOn, Streams::mixed, 64, 2);
        assertThat(bytes(switchedOff)).isEqualTo(bytes(neverOn));
    }

    @Test
    void stateThatDoesNotFitIsRefusedWithTheDifference() {
        Map<Part, byte[]> store = saved(trained(SMALL, 64));
        Schema other = Schema.of(Field.number("x"), Field.number("y"), Field.number("noise"), Field.number("kind"));
        assertThatThrownBy(
                        () -> Learner.restore(other, SMALL.toBuilder().depth(4).build(), store::get)
                                .modelVersion())
                .isInstanceOf(ModelFormatException.class)
                .hasMessageContainingAll(
                        "kind (category) was removed", "kind (number) was added", "depth was 0 and is now 4");
        store.get(Part.PARAMETERS)[0]++;
        assertThatThrownBy(() -> Learner.restore(MIXED, SMALL, store::get).modelVersion())
                .hasMessageContaining("format version 3, from a newer release");
    }

    @Test
    void otherTrainingOptionsTakeEffectOnRestore() {
        Map<Part, byte[]> store = saved(trained(SMALL, 4000));
        Learner unchanged = Learner.restore(MIXED, SMALL, store::get);
        run(unchanged, Streams::mixed, 400, 2);
        Row row = MIXED.row().set("x", 1);
        for (LearnerOptions.Builder changed : List.of(
                SMALL.toBuilder().learningRate(0.001),
                SMALL.toBuilder().optimizer(Optimizer.SGD),
                SMALL.toBuilder().adaptive(false),
                SMALL.toBuilder().replayRows(50))) {
            Learner learner = Learner.restore(MIXED, changed.build(), store::get);
            assertThat(run(learner, Streams::mixed, 400, 2)).isGreaterThan(0.8);
            assertThat(learner.predict(row)).isNotEqualTo(unchanged.predict(row));
        }
    }

    @Test
    void aWarmStartGoesOnFromTheModelAndLeavesItAlone() {
        Learner source = trained(SMALL, 4000);
        Model model = source.model();
        Learner warm = Learner.startingFrom(model, SMALL);
        assertThat(run(warm, Streams::mixed, 400, 2)).isGreaterThan(0.85);
        assertThat(warm.examplesLearned()).isEqualTo(4000 + 384);
        assertThat(ModelFile.toBytes(model)).isEqualTo(bytes(source));
    }
}
