package io.flinkndf.core.internal.kernel;

import static io.flinkndf.core.internal.kernel.VectorKernel.SPECIES;
import static io.flinkndf.core.internal.kernel.VectorKernel.WIDTH;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/** The vector kernel's product with a {@link Compact} matrix. A row's result does not depend on its place in a batch. */
final class VectorCompact {
    private static final VectorSpecies<Integer> INTS = SPECIES.withLanes(int.class);
    private static final float MOST = Short.MAX_VALUE - 1;

    /** Adding 1.5·2^23 leaves the nearest integer in a float's low bits. */
    private static final float ROUND = 12_582_912f;

    private static final int ROUND_BITS = Float.floatToIntBits(ROUND);

    private VectorCompact() {}

    static void compact(float[] b, int k, int n, Compact into, float[] scratch) {
        float largest = Math.max(largest(b, k * n, scratch), 1e-20f);
        int width = panelWidth(n);
        int length = (n + width - 1) / width * width * k / 2;
        into.pairs = into.pairs.length == length ? into.pairs : new int[length];
        into.unit = largest / MOST / 65_536;
        for (int first = 0; first < n; first += width) {
            int overlap = Math.max(0, first + width - n);
            for (int p = 0; p < k; p += 2) {
                int to = (first * k + p * width) / 2 + overlap;
                pack(b, p * n + first, n, MOST / largest, into.pairs, to, width - overlap);
            }
        }
    }

    /** Takes an a that has been multiplied by the matrix's unit. */
    static void addProduct(float[] a, int[] pairs, float[] c, int m, int k, int n, boolean backwards, float[] scratch) {
        int tiledRows = m & ~3;
        int width = panelWidth(n);
        int tileWidth = VectorProducts.panelWidth(width);
        int panels = (n + width - 1) / width;
        for (int turn = 0; turn < panels; turn++) {
            int first = (backwards ? panels - 1 - turn : turn) * width;
            int at = first * k / 2;
            int column = Math.min(first, n - width);
            for (int j = 0; tiledRows > 0 && j < width; j += tileWidth) {
                unpack(pairs, at + j, width, k, scratch, tileWidth);
                VectorProducts.addPanel(a, k, 1, scratch, 0, tileWidth, c, column + j, tileWidth, tiledRows, k, n);
            }
            for (int i = tiledRows; i < m; i++) {
                if (width == 8 * WIDTH) {
                    oneByEight(a, i * k, k, pairs, at, c, i * n + column);
                } else if (width == 4 * WIDTH) {
                    oneByFour(a, i * k, k, pairs, at, c, i * n + column);
                } else {
                    oneByOne(a, i * k, k, pairs, at, c, i * n + column);
                }
            }
        }
    }

    private static int panelWidth(int n) {
        return n < 4 * WIDTH ? WIDTH : Math.min(Integer.highestOneBit(n), 8 * WIDTH);
    }

    /** Without their signs, floats are in the order of their bits. */
    private static float largest(float[] values, int length, float[] scratch) {
        IntVector most = IntVector.zero(INTS);
        for (int i = 0; i < length; i += WIDTH) {
            most = most.max(fromArray(SPECIES, values, i).reinterpretAsInts().and(Integer.MAX_VALUE));
        }
        most.reinterpretAsFloats().intoArray(scratch, 0);
        float largest = 0;
        for (int lane = 0; lane < WIDTH; lane++) {
            largest = Math.max(largest, scratch[lane]);
        }
        return largest;
    }

    /** The lower half also counts in the upper one's value, so the upper is rounded with that taken off. */
    private static void pack(float[] b, int at, int n, float gain, int[] pairs, int to, int count) {
        for (int j = 0; j < count; j += WIDTH) {
            FloatVector odd = fromArray(SPECIES, b, at + n + j).mul(gain).add(ROUND);
            IntVector upper = fromArray(SPECIES, b, at + j)
                    .mul(gain)
                    .sub(odd.sub(ROUND).mul(1f / 65_536))
                    .add(ROUND)
                    .reinterpretAsInts();
            upper.lanewise(LSHL, 16)
                    .add(odd.reinterpretAsInts().sub(ROUND_BITS))
                    .intoArray(pairs, to + j);
        }
    }

    /** Writes some of a panel's columns as tile[k][tileWidth]. */
    private static void unpack(int[] pairs, int at, int width, int k, float[] tile, int tileWidth) {
        for (int j = 0; j < tileWidth; j += WIDTH) {
            for (int from = at + j, to = j; to < k * tileWidth; from += width, to += 2 * tileWidth) {
                IntVector both = IntVector.fromArray(INTS, pairs, from);
                ((FloatVector) both.convert(I2F, 0)).intoArray(tile, to);
                ((FloatVector) both.lanewise(LSHL, 16).convert(I2F, 0)).intoArray(tile, to + tileWidth);
            }
        }
    }

    private static void oneByEight(float[] a, int aAt, int k, int[] pairs, int at, float[] c, int cAt) {
        FloatVector c0 = fromArray(SPECIES, c, cAt);
        FloatVector c1 = fromArray(SPECIES, c, cAt + WIDTH);
        FloatVector c2 = fromArray(SPECIES, c, cAt + 2 * WIDTH);
        FloatVector c3 = fromArray(SPECIES, c, cAt + 3 * WIDTH);
        FloatVector c4 = fromArray(SPECIES, c, cAt + 4 * WIDTH);
        FloatVector c5 = fromArray(SPECIES, c, cAt + 5 * WIDTH);
        FloatVector c6 = fromArray(SPECIES, c, cAt + 6 * WIDTH);
        FloatVector c7 = fromArray(SPECIES, c, cAt + 7 * WIDTH);
        for (int p = aAt; p < aAt + k; p += 2, at += 8 * WIDTH) {
            FloatVector even = broadcast(SPECIES, a[p]);
            FloatVector odd = broadcast(SPECIES, a[p + 1]);
            IntVector b0 = IntVector.fromArray(INTS, pairs, at);
            c0 = odd.fma(b0.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b0.convert(I2F, 0), c0));
            IntVector b1 = IntVector.fromArray(INTS, pairs, at + WIDTH);
            c1 = odd.fma(b1.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b1.convert(I2F, 0), c1));
            IntVector b2 = IntVector.fromArray(INTS, pairs, at + 2 * WIDTH);
            c2 = odd.fma(b2.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b2.convert(I2F, 0), c2));
            IntVector b3 = IntVector.fromArray(INTS, pairs, at + 3 * WIDTH);
            c3 = odd.fma(b3.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b3.convert(I2F, 0), c3));
            IntVector b4 = IntVector.fromArray(INTS, pairs, at + 4 * WIDTH);
            c4 = odd.fma(b4.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b4.convert(I2F, 0), c4));
            IntVector b5 = IntVector.fromArray(INTS, pairs, at + 5 * WIDTH);
            c5 = odd.fma(b5.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b5.convert(I2F, 0), c5));
            IntVector b6 = IntVector.fromArray(INTS, pairs, at + 6 * WIDTH);
            c6 = odd.fma(b6.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b6.convert(I2F, 0), c6));
            IntVector b7 = IntVector.fromArray(INTS, pairs, at + 7 * WIDTH);
            c7 = odd.fma(b7.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b7.convert(I2F, 0), c7));
        }
        c0.intoArray(c, cAt);
        c1.intoArray(c, cAt + WIDTH);
        c2.intoArray(c, cAt + 2 * WIDTH);
        c3.intoArray(c, cAt + 3 * WIDTH);
        c4.intoArray(c, cAt + 4 * WIDTH);
        c5.intoArray(c, cAt + 5 * WIDTH);
        c6.intoArray(c, cAt + 6 * WIDTH);
        c7.intoArray(c, cAt + 7 * WIDTH);
    }

    private static void oneByFour(float[] a, int aAt, int k, int[] pairs, int at, float[] c, int cAt) {
        FloatVector c0 = fromArray(SPECIES, c, cAt);
        FloatVector c1 = fromArray(SPECIES, c, cAt + WIDTH);
        FloatVector c2 = fromArray(SPECIES, c, cAt + 2 * WIDTH);
        FloatVector c3 = fromArray(SPECIES, c, cAt + 3 * WIDTH);
        for (int p = aAt; p < aAt + k; p += 2, at += 4 * WIDTH) {
            FloatVector even = broadcast(SPECIES, a[p]);
            FloatVector odd = broadcast(SPECIES, a[p + 1]);
            IntVector b0 = IntVector.fromArray(INTS, pairs, at);
            c0 = odd.fma(b0.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b0.convert(I2F, 0), c0));
            IntVector b1 = IntVector.fromArray(INTS, pairs, at + WIDTH);
            c1 = odd.fma(b1.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b1.convert(I2F, 0), c1));
            IntVector b2 = IntVector.fromArray(INTS, pairs, at + 2 * WIDTH);
            c2 = odd.fma(b2.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b2.convert(I2F, 0), c2));
            IntVector b3 = IntVector.fromArray(INTS, pairs, at + 3 * WIDTH);
            c3 = odd.fma(b3.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b3.convert(I2F, 0), c3));
        }
        c0.intoArray(c, cAt);
        c1.intoArray(c, cAt + WIDTH);
        c2.intoArray(c, cAt + 2 * WIDTH);
        c3.intoArray(c, cAt + 3 * WIDTH);
    }

    private static void oneByOne(float[] a, int aAt, int k, int[] pairs, int at, float[] c, int cAt) {
        FloatVector c0 = fromArray(SPECIES, c, cAt);
        for (int p = aAt; p < aAt + k; p += 2, at += WIDTH) {
            FloatVector even = broadcast(SPECIES, a[p]);
            FloatVector odd = broadcast(SPECIES, a[p + 1]);
            IntVector b0 = IntVector.fromArray(INTS, pairs, at);
            c0 = odd.fma(b0.lanewise(LSHL, 16).convert(I2F, 0), even.fma(b0.convert(I2F, 0), c0));
        }
        c0.intoArray(c, cAt);
    }
}
