package io.flinkndf.core.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.function.BiFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelsAgreeTest {
    private static final Kernel VECTOR = new VectorKernel();
    private static final Kernel PORTABLE = new PortableKernel();

    @Property(tries = 60, seed = "1")
    void products(
            @ForAll @IntRange(min = 1, max = 11) int m,
            @ForAll @IntRange(min = 1, max = 19) int k,
            @ForAll @IntRange(min = 1, max = 19) int vectors,
            @ForAll boolean transposed) {
        int n = vectors * Kernel.LANES;
        assertAgree((kernel, random) -> {
            float[] c = draw(random, m * n);
            kernel.addProduct(
                    draw(random, m * k), transposed ? 1 : k, transposed ? m : 1, draw(random, k * n), c, m, k, n);
            return c;
        });
        assertAgree((kernel, random) -> {
            float[] c = draw(random, m * 16);
            kernel.multiplyByTranspose(draw(random, m * n), draw(random, 16 * n), c, m, n, 16, new float[1024]);
            return c;
        });
    }

    @Property(tries = 30, seed = "5")
    void dotProducts(@ForAll @IntRange(min = 1, max = 150) int count, @ForAll @IntRange(min = 1, max = 3) int pairs) {
        int length = 2 * pairs * Kernel.LANES;
        assertAgree((kernel, random) -> {
            float[] out = new float[count];
            int[] aAt = random.ints(count, 0, 100).toArray();
            int[] bAt = random.ints(count, 0, 100).toArray();
            kernel.dots(
                    draw(random, 200), aAt, draw(random, 200), bAt, length, out, count, new float[Kernel.DOTS_SCRATCH]);
            return out;
        });
        assertAgree((kernel, random) -> {
            float[] out = new float[count + 1];
            float[][] rows = new float[count][];
            Arrays.setAll(rows, i -> draw(random, length));
            kernel.dotWithEach(draw(random, 200), 3, rows, length, out, 1, new float[(count + 1) * Kernel.LANES]);
            return out;
        });
    }

    @Property(tries = 30, seed = "6")
    void compactProducts(@ForAll @IntRange(min = 1, max = 9) int m, @ForAll @IntRange(min = 1, max = 19) int vectors) {
        int n = vectors * Kernel.LANES;
        assertAgree((kernel, random) -> {
            float[] a = draw(random, m * 32);
            kernel.blend(a, 0, 0.1f, a, 0, 0, a.length);
            float[] c = draw(random, m * n);
            Compact b = new Compact();
            kernel.compact(draw(random, 32 * n), 32, n, b, new float[Kernel.LANES]);
            kernel.addCompactProduct(a, b, c, m, 32, n, false, new float[4 * 32 * Kernel.LANES]);
            return c;
        });
    }

    @Test
    void productsOfRowsLongerThanAPanel() {
        int k = 1024 + 3 * Kernel.LANES;
        assertAgree((kernel, random) -> {
            float[] a = draw(random, 70 * k);
            kernel.blend(a, 0, 0.1f, a, 0, 0, a.length);
            float[] c = new float[5 * k];
            kernel.multiplyByTranspose(a, draw(random, 16 * k), c, 5, k, 16, new float[1024]);
            kernel.addProduct(draw(random, 5 * 70), 70, 1, a, c, 5, 70, k);
            return c;
        });
    }

    @Property(tries = 20, seed = "2")
    void aRowsProductDoesNotDependOnItsBatch(@ForAll @IntRange(min = 1, max = 19) int vectors) {
        int n = vectors * Kernel.LANES;
        Random random = new Random(vectors);
        float[] a = draw(random, 5 * 9);
        float[] b = draw(random, 9 * n);
        float[] inBatch = new float[5 * n];
        float[] alone = new float[n];
        VECTOR.addProduct(a, 9, 1, b, inBatch, 5, 9, n);
        VECTOR.addProduct(a, 9, 1, b, alone, 1, 9, n);
        assertThat(alone).containsExactly(Arrays.copyOf(inBatch, n));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4, 7, 8, 15, 31})
    void aRowsCompactProductDoesNotDependOnItsBatch(int vectors) {
        int n = vectors * Kernel.LANES;
        Random random = new Random(vectors);
        float[] a = draw(random, 4 * 32);
        float[] scratch = new float[4 * 32 * Kernel.LANES];
        Compact b = new Compact();
        VECTOR.compact(draw(random, 32 * n), 32, n, b, scratch);
        float[] inBatch = new float[4 * n];
        VECTOR.addCompactProduct(a.clone(), b, inBatch, 4, 32, n, false, scratch);
        for (int row = 0; row < 4; row++) {
            float[] alone = new float[n];
            VECTOR.addCompactProduct(
                    Arrays.copyOfRange(a, row * 32, a.length), b, alone, 1, 32, n, row % 2 == 0, scratch);
            assertThat(alone).isEqualTo(Arrays.copyOfRange(inBatch, row * n, (row + 1) * n));
        }
    }

    @Test
    void halfRoundersLeaveTheNearestSixteenBits() {
        for (Kernel kernel : new Kernel[] {VECTOR, PORTABLE}) {
            float[] exact = draw(new Random(1), 256);
            float[] rounded = exact.clone();
            kernel.mix(new float[256], 1, 0, rounded, 0, 1, Kernel.HALF);
            for (int i = 0; i < exact.length; i++) {
                assertThat(Float.floatToIntBits(rounded[i]) & 0xFFFF).isZero();
                assertThat(rounded[i]).isCloseTo(exact[i], within(Math.ulp(exact[i]) * 0x8000));
            }
        }
    }

    @Property(tries = 30, seed = "3")
    void treePasses(@ForAll @IntRange(min = 1, max = 6) int depth, @ForAll @IntRange(min = 1, max = 3) int vectors) {
        int trees = vectors * Kernel.LANES;
        int leaves = 1 << depth;
        assertAgree((kernel, random) -> {
            float[] gates = draw(random, leaves * trees);
            float[] pi = draw(random, leaves * trees);
            float[] reach = new float[2 * leaves * trees];
            float[] byTree = new float[trees];
            kernel.sigmoid(gates, gates.length);
            Arrays.fill(reach, 0, trees, 1);
            kernel.route(gates, trees, reach, leaves - 1, trees);
            kernel.likelihood(reach, pi, byTree, leaves, trees);
            float[] sums = draw(random, leaves * trees);
            kernel.posterior(reach, pi, byTree, sums, 0.5f, leaves, trees);
            kernel.backward(gates, trees, reach, leaves - 1, trees);
            kernel.blend(gates, 0, 1, sums, 0, 1, sums.length);
            return gates;
        });
    }

    @Property(tries = 10, seed = "4")
    void elementwise(@ForAll @IntRange(min = 1, max = 5) int vectors) {
        int n = vectors * Kernel.LANES;
        assertAgree((kernel, random) -> {
            float[] y = draw(random, n);
            Kernel.AdamStep step = new Kernel.AdamStep();
            step.keep = 0.9f;
            step.rate = 0.1f;
            step.beta1 = 0.5f;
            step.beta2 = 0.9f;
            step.epsilon = 0.01f;
            kernel.blend(y, 0, 0.3f, draw(random, n + 3), 3, -2, n);
            float[] other = draw(random, n);
            kernel.mix(y, 0.5f, -1, other, 0.25f, 0.75f, Kernel.EXACT);
            kernel.blend(y, 0, 1, other, 0, 1, n);
            kernel.leak(y, draw(random, n), n);
            kernel.blend(y, 0, 0.75f, draw(random, n), 0, 0.25f, n);
            kernel.adam(y, draw(random, n), draw(random, n), new float[n], 0, n, step);
            y[0] = kernel.dot(y, 0, draw(random, n + 5), 5, n, new float[Kernel.LANES]);
            return y;
        });
    }

    @Test
    void sigmoidIsAccurateInBothTails() {
        for (Kernel kernel : new Kernel[] {VECTOR, PORTABLE}) {
            float[] values = new float[512];
            for (int i = 0; i < values.length; i++) {
                values[i] = (i - 256) / 16f;
            }
            kernel.sigmoid(values, values.length);
            for (int i = 0; i < values.length; i++) {
                double exact = 1 / (1 + Math.exp((256 - i) / 16.0));
                assertThat(values[i] / exact).isCloseTo(1, within(2e-6));
            }
            float[] extremes = Arrays.copyOf(new float[] {-Float.MAX_VALUE, Float.POSITIVE_INFINITY}, 16);
            kernel.sigmoid(extremes, 16);
            assertThat(extremes[0]).isBetween(1e-8f, 1e-7f);
            assertThat(extremes[1]).isEqualTo(1);
        }
    }

    private static void assertAgree(BiFunction<Kernel, Random, float[]> run) {
        assertThat(run.apply(VECTOR, new Random(7))).containsExactly(run.apply(PORTABLE, new Random(7)), within(1e-4f));
    }

    private static float[] draw(Random random, int count) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return values;
    }
}
