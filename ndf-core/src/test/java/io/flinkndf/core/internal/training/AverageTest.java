package io.flinkndf.core.internal.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.flinkndf.core.internal.network.Theta;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AverageTest {
    @ParameterizedTest
    @ValueSource(floats = {0.0009f, 0.003f, 0.009f, 0.03f})
    void theAverageFollowsAStepAtItsShareHoweverSmall(float share) {
        Theta theta = new Theta(new float[0][], new float[16], new float[16]);
        Average average = new Average(theta);
        int batches = Math.round(1 / share);
        for (int batch = 0; batch < batches; batch++) {
            average.part(theta, 0.5f);
            theta.splitWeights()[0] = 1;
            average.blend(theta, share, 0.5f);
        }
        double lag = Math.pow(1 - share, batches);
        assertThat(1.0 - theta.splitWeights()[0]).isCloseTo(lag / 2, withinPercentage(5));
    }
}
