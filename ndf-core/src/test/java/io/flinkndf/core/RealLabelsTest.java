package io.flinkndf.core;

import static io.flinkndf.core.Streams.MIXED;
import static io.flinkndf.core.Streams.SMALL;
import static io.flinkndf.core.Streams.run;
import static io.flinkndf.core.Streams.trained;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RealLabelsTest {
    private static final Schema ONE = Schema.of(Field.number("x"));

    @ParameterizedTest
    @CsvSource({"1.0,1", "+1,1", "' 1 ',1", "-0.0,0", "2.50,2.5", "1.0e2,100", "TRUE,true", "007,007", "12E3,12E3"})
    void spellingsOfOneClass(String label, String name) {
        assertThat(Labels.className(label)).isEqualTo(name);
    }

    @Test
    void thereIsNoPredictionUntilTheSecondClass() {
        Learner learner = Learner.create(ONE, SMALL);
        assertThat(learner.predict(ONE.row())).isEqualTo(Prediction.NONE);
        run(learner, (row, random) -> random.nextBoolean() ? "1" : "1.0", 64, 1);
        assertThat(learner.predict(ONE.row()).label()).isNull();
        assertThat(learner.predict(ONE.row()).probabilities()).isEqualTo(Map.of("1", 1.0));
    }

    @Test
    void aClassMayFirstAppearLate() {
        Streams.Source withThird = (row, random) -> {
            String label = Streams.mixed(row, random);
            return row.values()[2] > 0.5 ? "late" : label;
        };
        assertThat(run(trained(SMALL, 20_000), withThird, 3000, 2)).isGreaterThan(0.88);
    }

    @Test
    void aWeightIsANumberOfExamples() {
        // Nine in ten negatives are dropped, and the rest stand for ten each.
        Learner learner = Learner.create(ONE, SMALL);
        Random random = new Random(1);
        double sum = 0;
        for (int i = 0; i < 100_000; i++) {
            Row row = ONE.row().set("x", random.nextGaussian());
            sum += i % 10 == 0 ? learner.predict(row).probability("yes") : 0;
            if (random.nextDouble() < 0.1) {
                learner.learn(row, "yes", 1);
            } else if (random.nextInt(10) == 0) {
                learner.learn(row, "no", 10);
            }
        }
        assertThat(sum / 10_000).isCloseTo(0.1, within(0.02));
    }

    @Test
    void oneHugeWeightDoesNoLastingHarm() {
        Learner learner = trained(SMALL, 4000);
        learner.learn(MIXED.row().set("x", 1).set("y", 1).set("kind", "k1"), "opposite", Labels.MAX_WEIGHT);
        assertThat(run(learner, Streams::mixed, 3000, 2)).isGreaterThan(0.9);
    }

    @ParameterizedTest
    @ValueSource(doubles = {-1, 1e30, Double.NaN})
    void anImpossibleWeightIsRefused(double weight) {
        Learner learner = Learner.create(ONE);
        assertThatThrownBy(() -> learner.learn(ONE.row(), "a", weight)).isInstanceOf(RejectedExampleException.class);
        learner.learn(ONE.row(), "a", 0);
        assertThat(learner.pendingExamples()).isZero();
    }

    @Test
    void classWeightsAndThresholdsMoveTheDecisionAlone() {
        Prediction plain = oneInFour(SMALL.toBuilder());
        Prediction weighted = oneInFour(SMALL.toBuilder().classWeights(Map.of("1.0", 20.0)));
        Prediction low = oneInFour(SMALL.toBuilder().positiveClass("1").threshold(0.05));
        Prediction high = oneInFour(SMALL.toBuilder().positiveClass("0").threshold(0.99));
        assertThat(plain.label()).isEqualTo("0");
        for (Prediction moved : new Prediction[] {weighted, low, high}) {
            assertThat(moved.label()).isEqualTo("1");
            assertThat(moved.probabilities()).isEqualTo(plain.probabilities());
        }
    }

    @Test
    void aRareClassOutlastsALongGap() {
        Learner learner = Learner.create(ONE, SMALL);
        Streams.Source common = (row, random) -> {
            row.set("x", random.nextGaussian());
            return "common";
        };
        for (int sighting = 0; sighting < 10; sighting++) {
            run(learner, common, 300, sighting);
            learner.learn(ONE.row().set("x", 8), "rare");
        }
        run(learner, common, 50_000, 11);
        assertThat(learner.predict(ONE.row().set("x", 8)).probability("rare")).isGreaterThan(0.5);
        assertThat(learner.predict(ONE.row().set("x", 0)).probability("rare")).isLessThan(0.001);
    }

    @Test
    void threeSightingsTeachARareClass() {
        Schema schema = Schema.of(Field.number("x"), Field.number("y"));
        Learner learner = Learner.create(schema);
        Streams.Source common = (row, random) -> {
            row.set("x", random.nextGaussian()).set("y", random.nextGaussian());
            return "common";
        };
        Row unusual = schema.row().set("x", 4).set("y", -3);
        run(learner, common, 9000, 9);
        for (int sighting = 0; sighting < 3; sighting++) {
            learner.learn(unusual, "rare");
            run(learner, common, 700, sighting);
        }
        assertThat(learner.predict(unusual).probability("rare")).isGreaterThan(0.7);
    }

    @Test
    void theMeanProbabilityOfARareClassIsItsRate() {
        Learner learner = Learner.create(MIXED, SMALL);
        Random random = new Random(1);
        double expected = 0;
        int observed = 0;
        for (int i = 0; i < 150_000; i++) {
            Row row = MIXED.row();
            boolean risky = Streams.mixed(row, random).equals("same") && row.values()[2] > 1;
            boolean positive = random.nextDouble() < (risky ? 0.02 : 0.0005);
            expected += learner.predict(row).probability("true");
            observed += positive ? 1 : 0;
            learner.learn(row, "" + positive);
        }
        assertThat(expected / observed).isCloseTo(1, within(0.2));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 40})
    void junkLabelsLockNoRealClassOut(int sightingsEach) {
        Learner learner = Learner.create(MIXED, SMALL.toBuilder().maxClasses(8).build());
        for (int i = 0; i < 320; i++) {
            learner.learn(MIXED.row(), "junk " + i / sightingsEach);
        }
        Random random = new Random(1);
        int refused = 0;
        for (int i = 0; i < 500; i++) {
            Row row = MIXED.row();
            try {
                learner.learn(row, Streams.mixed(row, random));
            } catch (RejectedExampleException e) {
                assertThat(e).hasMessageContaining("max_classes");
                refused++;
            }
        }
        assertThat(refused > 0).isEqualTo(sightingsEach > 1);
        assertThat(run(learner, Streams::mixed, 6000, 2)).isGreaterThan(0.9);
    }

    @Test
    void aLongFloodDisplacesNoRareClassAndDeepensNoTree() {
        Learner learner = Learner.create(ONE, SMALL.toBuilder().maxClasses(8).build());
        for (int i = 0; i < 3000; i++) {
            learner.learn(ONE.row(), i < 5 ? "rare" : i % 2 == 0 ? "common" : "junk " + i, i % 100 == 99 ? 500 : 1);
        }
        assertThat(learner.model().classes()).hasSize(8).contains("rare", "common");
        assertThat(learner.model().depth()).isEqualTo(3);
    }

    @Test
    void aLabelThatCannotBeStoredIsRefused() {
        assertThat(Labels.className("\uD83C\uDF32")).hasSize(2);
        for (String label : new String[] {"a\uD83C", " ", "x".repeat(257)}) {
            assertThatThrownBy(() -> Labels.className(label)).isInstanceOf(RejectedExampleException.class);
        }
    }

    private static Prediction oneInFour(LearnerOptions.Builder options) {
        Learner learner = Learner.create(ONE, options.build());
        run(learner, (row, random) -> random.nextInt(4) == 0 ? "1" : "0", 1000, 1);
        return learner.predict(ONE.row());
    }
}
