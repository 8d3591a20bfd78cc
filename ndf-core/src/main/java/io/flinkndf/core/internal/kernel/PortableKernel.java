package io.flinkndf.core.internal.kernel;

import java.util.Arrays;

/** Plain loops, for JVMs without the Vector API. */
final class PortableKernel implements Kernel {
    private static final float[] SLOPES = {1, LEAK};

    @Override
    public String name() {
        return "portable";
    }

    @Override
    public void addProduct(float[] a, int rowStride, int columnStride, float[] b, float[] c, int m, int k, int n) {
        PortableProducts.get().add(a, rowStride, columnStride, b, false, c, m, k, n);
    }

    @Override
    public void compact(float[] b, int k, int n, Compact into, float[] scratch) {
        into.floats = b;
    }

    @Override
    public void addCompactProduct(
            float[] a, Compact b, float[] c, int m, int k, int n, boolean backwards, float[] scratch) {
        addProduct(a, k, 1, b.floats, c, m, k, n);
    }

    @Override
    public void multiplyByTranspose(float[] a, float[] b, float[] c, int m, int k, int n, float[] scratch) {
        Arrays.fill(c, 0, m * n, 0);
        PortableProducts.get().add(a, k, 1, b, true, c, m, k, n);
    }

    @Override
    public void blend(float[] y, int yAt, float keep, float[] x, int xAt, float gain, int length) {
        if (yAt == xAt) {
            // With one index for both arrays, the JIT can vectorise this.
            for (int i = yAt; i < yAt + length; i++) {
                y[i] = keep * y[i] + gain * x[i];
            }
            return;
        }
        for (int i = 0; i < length; i++) {
            y[yAt + i] = keep * y[yAt + i] + gain * x[xAt + i];
        }
    }

    @Override
    public void mix(float[] x, float xx, float xy, float[] y, float yx, float yy, float rounder) {
        for (int i = 0; i < x.length; i++) {
            float oldX = x[i];
            x[i] = xx * oldX + xy * y[i];
            y[i] = yx * oldX + yy * y[i];
        }
        round(y, 0, y.length, rounder);
    }

    @Override
    public float dot(float[] a, int aAt, float[] b, int bAt, int length, float[] scratch) {
        float sum0 = 0;
        float sum1 = 0;
        float sum2 = 0;
        float sum3 = 0;
        for (int i = 0; i < length; i += 4) {
            sum0 += a[aAt + i] * b[bAt + i];
            sum1 += a[aAt + i + 1] * b[bAt + i + 1];
            sum2 += a[aAt + i + 2] * b[bAt + i + 2];
            sum3 += a[aAt + i + 3] * b[bAt + i + 3];
        }
        return (sum0 + sum1) + (sum2 + sum3);
    }

    @Override
    public void dots(float[] a, int[] aAt, float[] b, int[] bAt, int length, float[] out, int count, float[] scratch) {
        for (int i = 0; i < count; i++) {
            out[i] = dot(a, aAt[i], b, bAt[i], length, scratch);
        }
    }

    @Override
    public void dotWithEach(float[] a, int aAt, float[][] b, int length, float[] out, int outAt, float[] scratch) {
        for (int i = 0; i < b.length; i++) {
            out[outAt + i] = dot(a, aAt, b[i], 0, length, scratch);
        }
    }

    @Override
    public void leak(float[] y, float[] x, int length) {
        for (int i = 0; i < length; i++) {
            // Signs are random, so a branch would be mispredicted half the time.
            y[i] *= SLOPES[Float.floatToRawIntBits(x[i]) >>> 31];
        }
    }

    @Override
    public void sigmoid(float[] values, int length) {
        // A short series gives e^(−f/32) − 1, and five squarings e^−f − 1. With no bits to move, each loop vectorises.
        for (int i = 0; i < length; i++) {
            values[i] = Math.min(Math.max(values[i], -Kernels.GATE_LIMIT), Kernels.GATE_LIMIT) * (-1f / 32);
        }
        for (int i = 0; i < length; i++) {
            float x = values[i];
            float tail = 1f / 120 + x * (1f / 720 + x * (1f / 5040 + x * (1f / 40320)));
            values[i] = x * (1 + x * (1f / 2 + x * (1f / 6 + x * (1f / 24 + x * tail))));
        }
        for (int i = 0; i < length; i++) {
            float y = values[i];
            y *= 2 + y;
            y *= 2 + y;
            y *= 2 + y;
            y *= 2 + y;
            values[i] = 1 / (2 + y * (2 + y));
        }
    }

    @Override
    public void route(float[] gates, int gatesAt, float[] reach, int splits, int trees) {
        for (int node = 0; node < splits; node++) {
            int left = (2 * node + 1) * trees;
            for (int t = 0; t < trees; t++) {
                float mu = reach[node * trees + t];
                float wentLeft = mu * gates[gatesAt + node * trees + t];
                reach[left + t] = wentLeft + LEAST_REACH;
                reach[left + trees + t] = mu - wentLeft + LEAST_REACH;
            }
        }
    }

    @Override
    public void likelihood(float[] reach, float[] pi, float[] out, int leaves, int trees) {
        Arrays.fill(out, 0, trees, 0);
        for (int leaf = 0; leaf < leaves; leaf++) {
            for (int t = 0; t < trees; t++) {
                out[t] += reach[(leaves - 1 + leaf) * trees + t] * pi[leaf * trees + t];
            }
        }
    }

    @Override
    public void posterior(float[] reach, float[] pi, float[] scale, float[] sums, float gain, int leaves, int trees) {
        for (int leaf = 0; leaf < leaves; leaf++) {
            for (int t = 0; t < trees; t++) {
                reach[(leaves - 1 + leaf) * trees + t] *= pi[leaf * trees + t] * scale[t];
                sums[leaf * trees + t] += gain * reach[(leaves - 1 + leaf) * trees + t];
            }
        }
    }

    @Override
    public void backward(float[] gates, int gatesAt, float[] reach, int splits, int trees) {
        for (int node = splits - 1; node >= 0; node--) {
            int left = (2 * node + 1) * trees;
            for (int t = 0; t < trees; t++) {
                float sum = reach[left + t] + reach[left + trees + t];
                reach[node * trees + t] = sum;
                int gate = gatesAt + node * trees + t;
                gates[gate] = gates[gate] * sum - reach[left + t];
            }
        }
    }

    @Override
    public void adam(
            float[] weights, float[] gradient, float[] mean, float[] square, int from, int length, AdamStep step) {
        float beta1 = step.beta1;
        float beta2 = step.beta2;
        float keep = step.keep;
        float rate = step.rate;
        float epsilon = step.epsilon;
        int end = from + length;
        // The JIT vectorises only short loop bodies.
        for (int i = from; i < end; i++) {
            mean[i] = beta1 * mean[i] + ((1 - beta1) * gradient[i] + TINY);
        }
        for (int i = from; i < end; i++) {
            square[i] = beta2 * square[i] + ((1 - beta2) * gradient[i] * gradient[i] + TINY);
        }
        for (int i = from; i < end; i++) {
            weights[i] = keep * weights[i] - rate * mean[i] / ((float) Math.sqrt(square[i]) + epsilon);
        }
        round(mean, from, end, step.rounder);
        round(square, from, end, step.rounder);
    }

    private static void round(float[] values, int from, int end, float rounder) {
        for (int i = from; rounder != EXACT && i < end; i++) {
            float spread = values[i] * rounder;
            values[i] = spread - (spread - values[i]);
        }
    }
}
