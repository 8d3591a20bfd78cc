package io.flinkndf.core.internal.kernel;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The kernel on the JDK's Vector API. No vector passes through a method of ours: deep in a large caller C2 stops
 * inlining all but the JDK's own, and a vector that crosses a call is boxed.
 */
final class VectorKernel implements Kernel {
    static final VectorSpecies<Float> SPECIES =
            FloatVector.SPECIES_PREFERRED.length() > LANES ? FloatVector.SPECIES_512 : FloatVector.SPECIES_PREFERRED;
    static final int WIDTH = SPECIES.length();

    /** AVX-512 and NEON have 32 vector registers, and AVX2 has 16. */
    static final boolean MANY_REGISTERS = WIDTH != 8;

    private static final int SIGN = 1 << 31;
    private static final int ONE_BITS = Float.floatToIntBits(1);
    private static final int LEAK_BITS = Float.floatToIntBits(LEAK);
    private static final int GATE_LIMIT_BITS = Float.floatToIntBits(Kernels.GATE_LIMIT);

    /** On x86, narrow vectors mean no FMA instruction, and the API's stand-in for it is very slow. */
    static boolean isAccelerated() {
        return WIDTH >= ("aarch64".equals(System.getProperty("os.arch")) ? 4 : 8);
    }

    @Override
    public String name() {
        return "vector";
    }

    @Override
    public void addProduct(float[] a, int rowStride, int columnStride, float[] b, float[] c, int m, int k, int n) {
        VectorProducts.addProduct(a, rowStride, columnStride, b, c, m, k, n);
    }

    @Override
    public void compact(float[] b, int k, int n, Compact into, float[] scratch) {
        VectorCompact.compact(b, k, n, into, scratch);
    }

    @Override
    public void addCompactProduct(
            float[] a, Compact b, float[] c, int m, int k, int n, boolean backwards, float[] scratch) {
        blend(a, 0, b.unit, a, 0, 0, m * k);
        VectorCompact.addProduct(a, b.pairs, c, m, k, n, backwards, scratch);
    }

    @Override
    public void multiplyByTranspose(float[] a, float[] b, float[] c, int m, int k, int n, float[] scratch) {
        VectorDots.multiplyByTranspose(a, b, c, m, k, n, scratch);
    }

    @Override
    public void blend(float[] y, int yAt, float keep, float[] x, int xAt, float gain, int length) {
        for (int i = 0; i < length; i += WIDTH) {
            fromArray(SPECIES, x, xAt + i)
                    .fma(
                            broadcast(SPECIES, gain),
                            fromArray(SPECIES, y, yAt + i).mul(keep))
                    .intoArray(y, yAt + i);
        }
    }

    @Override
    public void mix(float[] x, float xx, float xy, float[] y, float yx, float yy, float rounder) {
        for (int i = 0; i < x.length; i += WIDTH) {
            FloatVector oldX = fromArray(SPECIES, x, i);
            FloatVector oldY = fromArray(SPECIES, y, i);
            oldX.mul(xx).add(oldY.mul(xy)).intoArray(x, i);
            FloatVector newY = oldX.mul(yx).add(oldY.mul(yy));
            FloatVector spread = newY.mul(rounder);
            spread.sub(spread.sub(newY)).intoArray(y, i);
        }
    }

    @Override
    public float dot(float[] a, int aAt, float[] b, int bAt, int length, float[] scratch) {
        return VectorDots.dot(a, aAt, b, bAt, length, scratch);
    }

    @Override
    public void dots(float[] a, int[] aAt, float[] b, int[] bAt, int length, float[] out, int count, float[] scratch) {
        VectorDots.dots(a, aAt, b, bAt, length, out, count, scratch);
    }

    @Override
    public void dotWithEach(float[] a, int aAt, float[][] b, int length, float[] out, int outAt, float[] scratch) {
        VectorDots.dotWithEach(a, aAt, b, length, out, outAt, scratch);
    }

    @Override
    public void leak(float[] y, float[] x, int length) {
        for (int i = 0; i < length; i += WIDTH) {
            FloatVector slope = fromArray(SPECIES, x, i)
                    .reinterpretAsInts()
                    .lanewise(VectorOperators.ASHR, 31)
                    .and(LEAK_BITS - ONE_BITS)
                    .add(ONE_BITS)
                    .reinterpretAsFloats();
            fromArray(SPECIES, y, i).mul(slope).intoArray(y, i);
        }
    }

    @Override
    public void sigmoid(float[] values, int length) {
        for (int i = 0; i < length; i += WIDTH) {
            // Clamped as integers: the floats' own min and max cost several times as much, for the sake of NaN.
            IntVector bits = fromArray(SPECIES, values, i).reinterpretAsInts();
            FloatVector x = bits.and(~SIGN)
                    .min(GATE_LIMIT_BITS)
                    .or(bits.and(SIGN))
                    .reinterpretAsFloats()
                    .mul(Kernels.MINUS_LOG2_E);
            FloatVector rounded = x.add(Kernels.ROUND);
            FloatVector r = x.sub(rounded.sub(Kernels.ROUND));
            FloatVector power = rounded.reinterpretAsInts()
                    .lanewise(VectorOperators.LSHL, 23)
                    .reinterpretAsFloats();
            FloatVector series = r.fma(broadcast(SPECIES, Kernels.EXP6), broadcast(SPECIES, Kernels.EXP5))
                    .fma(r, broadcast(SPECIES, Kernels.EXP4))
                    .fma(r, broadcast(SPECIES, Kernels.EXP3))
                    .fma(r, broadcast(SPECIES, Kernels.EXP2))
                    .fma(r, broadcast(SPECIES, Kernels.EXP1))
                    .fma(r, broadcast(SPECIES, 1));
            broadcast(SPECIES, 1).div(series.fma(power, broadcast(SPECIES, 1))).intoArray(values, i);
        }
    }

    @Override
    public void route(float[] gates, int gatesAt, float[] reach, int splits, int trees) {
        for (int t = 0; t < trees; t += WIDTH) {
            for (int node = t, left = trees + t; node < splits * trees; node += trees, left += 2 * trees) {
                FloatVector mu = fromArray(SPECIES, reach, node);
                FloatVector wentLeft = mu.mul(fromArray(SPECIES, gates, gatesAt + node));
                wentLeft.add(LEAST_REACH).intoArray(reach, left);
                mu.sub(wentLeft).add(LEAST_REACH).intoArray(reach, left + trees);
            }
        }
    }

    @Override
    public void likelihood(float[] reach, float[] pi, float[] out, int leaves, int trees) {
        int first = (leaves - 1) * trees;
        for (int t = 0; t < trees; t += WIDTH) {
            FloatVector even = broadcast(SPECIES, 0);
            FloatVector odd = broadcast(SPECIES, 0);
            for (int at = t; at < leaves * trees; at += 2 * trees) {
                even = fromArray(SPECIES, reach, first + at).fma(fromArray(SPECIES, pi, at), even);
                odd = fromArray(SPECIES, reach, first + at + trees).fma(fromArray(SPECIES, pi, at + trees), odd);
            }
            even.add(odd).intoArray(out, t);
        }
    }

    @Override
    public void posterior(float[] reach, float[] pi, float[] scale, float[] sums, float gain, int leaves, int trees) {
        int first = (leaves - 1) * trees;
        for (int t = 0; t < trees; t += WIDTH) {
            FloatVector factor = fromArray(SPECIES, scale, t);
            for (int at = t; at < leaves * trees; at += trees) {
                FloatVector share = fromArray(SPECIES, reach, first + at)
                        .mul(fromArray(SPECIES, pi, at).mul(factor));
                share.intoArray(reach, first + at);
                share.fma(broadcast(SPECIES, gain), fromArray(SPECIES, sums, at))
                        .intoArray(sums, at);
            }
        }
    }

    @Override
    public void backward(float[] gates, int gatesAt, float[] reach, int splits, int trees) {
        for (int t = 0; t < trees; t += WIDTH) {
            for (int node = (splits - 1) * trees + t; node >= 0; node -= trees) {
                int leftAt = 2 * node - t + trees;
                FloatVector left = fromArray(SPECIES, reach, leftAt);
                FloatVector sum = left.add(fromArray(SPECIES, reach, leftAt + trees));
                sum.intoArray(reach, node);
                fromArray(SPECIES, gates, gatesAt + node).mul(sum).sub(left).intoArray(gates, gatesAt + node);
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
        float rounder = step.rounder;
        for (int i = from; i < from + length; i += WIDTH) {
            FloatVector g = fromArray(SPECIES, gradient, i);
            FloatVector m = fromArray(SPECIES, mean, i)
                    .fma(broadcast(SPECIES, beta1), g.fma(broadcast(SPECIES, 1 - beta1), broadcast(SPECIES, TINY)));
            FloatVector v = fromArray(SPECIES, square, i)
                    .fma(broadcast(SPECIES, beta2), g.fma(g.mul(1 - beta2), broadcast(SPECIES, TINY)));
            FloatVector spreadM = m.mul(rounder);
            FloatVector spreadV = v.mul(rounder);
            spreadM.sub(spreadM.sub(m)).intoArray(mean, i);
            spreadV.sub(spreadV.sub(v)).intoArray(square, i);
            m.div(v.sqrt().add(epsilon))
                    .fma(
                            broadcast(SPECIES, -rate),
                            fromArray(SPECIES, weights, i).mul(keep))
                    .intoArray(weights, i);
        }
    }
}
