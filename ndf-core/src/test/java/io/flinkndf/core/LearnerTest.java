package io.flinkndf.core;

import static io.flinkndf.core.Streams.MIXED;
import static io.flinkndf.core.Streams.SMALL;
import static io.flinkndf.core.Streams.bytes;
import static io.flinkndf.core.Streams.run;
import static io.flinkndf.core.Streams.trained;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LearnerTest {
    @Test
    void aListOfRowsScoresAsEachRowAlone() {
        for (Gate gates : Gate.values()) {
            Learner learner = Streams.trained(
                    Streams.SMALL.toBuilder()
                            .trees(19)
                            .splits(SplitOptions.defaults().withGates(gates, 3))
                            .build(),
                    500);
            Random random = new Random(3);
            List<Row> rows = Stream.generate(Streams.MIXED::row).limit(67).toList();
            rows.forEach(row -> Streams.mixed(row, random));
            assertThat(learner.model().predict(rows))
                    .extracting(prediction -> prediction.probability(0))
                    .isEqualTo(rows.stream()
                            .map(row -> learner.predict(row).probability(0))
                            .toList());
        }
    }

    @Test
    void learnsANonLinearRule() {
        assertThat(run(Learner.create(MIXED), Streams::mixed, 6000, 1)).isGreaterThan(0.93);
    }

    @Test
    void plainSgdWithMomentumLearnsItToo() {
        LearnerOptions options = SMALL.toBuilder()
                .optimizer(Optimizer.SGD)
                .learningRate(0.5)
                .momentum(0.8)
                .weightDecay(0)
                .adaptive(false)
                .build();
        assertThat(run(Learner.create(MIXED, options), Streams::mixed, 20_000, 1))
                .isGreaterThan(0.85);
    }

    @Test
    void recoversWhenTheRuleTurnsOver() {
        Learner learner = trained(SMALL, 10_000);
        Streams.Source turned = (row, random) -> Streams.mixed(row, random).equals("same") ? "opposite" : "same";
        assertThat(run(learner, turned, 2000, 2)).isGreaterThan(0.85);
    }

    @Property(tries = 15, seed = "1")
    void anyShapeGivesADistribution(
            @ForAll @IntRange(min = 1, max = 35) int trees,
            @ForAll @IntRange(min = 0, max = 6) int depth,
            @ForAll @IntRange(min = 1, max = 50) int hidden,
            @ForAll @IntRange(min = 1, max = 70) int batchSize,
            @ForAll @IntRange(min = 2, max = 19) int classes) {
        LearnerOptions options = LearnerOptions.builder()
                .trees(trees)
                .depth(depth)
                .hidden(hidden)
                .batchSize(batchSize)
                .build();
        Learner learner = Learner.create(MIXED, options);
        for (int i = 0; i < 250; i++) {
            learner.learn(MIXED.row().set("x", i % classes), "class " + i % classes);
        }
        Prediction prediction = learner.predict(MIXED.row().set("x", 1));
        assertThat(prediction.probabilities().values()).hasSize(classes).allMatch(p -> p > 0);
        assertThat(prediction.probabilities().values().stream()
                        .mapToDouble(p -> p)
                        .sum())
                .isCloseTo(1, within(1e-9));
    }

    @Test
    void theSeedAloneDecidesTheBytes() {
        assertThat(bytes(trained(SMALL, 500))).isEqualTo(bytes(trained(SMALL, 500)));
        Row row = MIXED.row().set("x", 1);
        assertThat(trained(SMALL.toBuilder().seed(2).build(), 500).predict(row))
                .isNotEqualTo(trained(SMALL, 500).predict(row));
    }

    @Test
    void scoringChangesNeitherTheModelNorTheRow() {
        Learner neverScored = Learner.create(MIXED, SMALL);
        Row reused = MIXED.row();
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            String label = Streams.mixed(reused, random);
            double[] before = reused.values().clone();
            neverScored.learn(reused, label);
            assertThat(reused.values()).isEqualTo(before);
        }
        assertThat(bytes(neverScored)).isEqualTo(bytes(trained(SMALL, 500)));
    }

    @Test
    void theModelChangesOnlyWhenABatchIsLearned() {
        Learner learner = trained(SMALL, 64);
        Row row = MIXED.row().set("x", 1);
        Prediction before = learner.predict(row);
        assertThat(learner.learn(MIXED.row().set("x", 1e6).set("kind", "new"), "third"))
                .isFalse();
        assertThat(learner.predict(row)).isEqualTo(before);
        assertThat(learner.flush()).isTrue();
        assertThat(learner.predict(row).classes()).contains("third");
        assertThat(learner.examplesLearned()).isEqualTo(65);
    }

    @Test
    void leavesWaitForTheirWindow() {
        Learner learner = trained(SMALL.toBuilder().leafWindow(0).build(), 32);
        var before = learner.model().tree(0).stream().map(Leaf::probabilities).toList();
        run(learner, Streams::mixed, 96, 2);
        assertThat(learner.model().tree(0)).map(Leaf::probabilities).isEqualTo(before);
        learner.closeWindow();
        assertThat(learner.model().tree(0)).map(Leaf::probabilities).isNotEqualTo(before);
        long version = learner.modelVersion();
        learner.closeWindow();
        assertThat(learner.modelVersion()).isEqualTo(version);
    }

    @Test
    void aModelGrowsWithItsExamplesAndClasses() {
        Learner learner = trained(LearnerOptions.defaults(), 64);
        assertThat(learner.model().hidden()).isEqualTo(16);
        assertThat(learner.sizeInBytes()).isLessThan(100_000);
        run(learner, Streams::mixed, 1000, 2);
        assertThat(learner.model().hidden()).isEqualTo(32);
        run(learner, Streams::mixed, 11_300, 4);
        assertThat(learner.model().hidden()).isEqualTo(LearnerOptions.defaults().hidden());
        assertThat(learner.model().depth()).isEqualTo(3);
        run(learner, (row, random) -> Streams.mixed(row, random) + random.nextInt(3), 200, 3);
        assertThat(learner.model().depth()).isEqualTo(5);
        assertThat(learner.sizeInBytes()).isLessThan(Learner.estimateBytes(MIXED, LearnerOptions.defaults()));
    }

    @Test
    void manyClassesWidenAModelSooner() {
        Learner learner = Learner.create(MIXED);
        run(learner, (row, random) -> Streams.mixed(row, random) + random.nextInt(10), 832, 2);
        assertThat(learner.model().hidden()).isEqualTo(LearnerOptions.defaults().hidden());
    }

    @Test
    void refusesWhatCannotWork() {
        assertThatThrownBy(() -> LearnerOptions.builder().trees(0).build())
                .hasMessage("trees must be from 1 to 4096, not 0");
        assertThatThrownBy(() -> Learner.create(
                        MIXED, SMALL.toBuilder().depth(16).trees(64).build()))
                .hasMessageContaining("MiB, past the limit of 1024");
        assertThatThrownBy(() -> MIXED.row().set("z", 1)).hasMessageContaining("no feature 'z'");
        assertThatThrownBy(() -> Learner.create(MIXED)
                        .predict(Schema.of(Field.number("x")).row()))
                .hasMessageContaining("the row has the features");
    }
}
