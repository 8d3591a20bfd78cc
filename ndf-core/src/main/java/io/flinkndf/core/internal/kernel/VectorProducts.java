package io.flinkndf.core.internal.kernel;

import static io.flinkndf.core.internal.kernel.VectorKernel.MANY_REGISTERS;
import static io.flinkndf.core.internal.kernel.VectorKernel.SPECIES;
import static io.flinkndf.core.internal.kernel.VectorKernel.WIDTH;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;

/**
 * The vector kernel's matrix products, as register tiles. Eight independent sums keep two FMA units busy through
 * their four cycles of latency, and still fit AVX2's sixteen registers; sixteen sums need fewer loads, which are
 * slow because Java's arrays straddle cache lines. Every tile adds its terms in the same
 * order, so a row's result does not depend on its place in a batch.
 */
final class VectorProducts {
    private VectorProducts() {}

    static void addProduct(float[] a, int rowStride, int columnStride, float[] b, float[] c, int m, int k, int n) {
        int tiledRows = m & ~3;
        // Every row passes one panel of b's columns before the next, so the panel is read from memory once.
        for (int column = 0; column < n; column += panelWidth(n - column)) {
            addPanel(a, rowStride, columnStride, b, column, n, c, column, panelWidth(n - column), tiledRows, k, n);
        }
        for (int i = tiledRows; i < m; i++) {
            int column = 0;
            for (; column + 8 * WIDTH <= n; column += 8 * WIDTH) {
                oneByEight(a, i * rowStride, columnStride, b, column, c, i * n + column, k, n);
            }
            for (; column < n; column += 4 * WIDTH) {
                int width = Math.min(4 * WIDTH, n - column);
                oneByFour(a, i * rowStride, columnStride, b, column, c, i * n + column, k, n, width);
            }
        }
    }

    /** Returns how many of that many columns the next panel takes. */
    static int panelWidth(int columns) {
        return Math.min(Integer.highestOneBit(columns), (MANY_REGISTERS ? 4 : 2) * WIDTH);
    }

    /** Adds to the panel of c that starts at that column. The rows are a multiple of four. */
    static void addPanel(
            float[] a,
            int rowStride,
            int columnStride,
            float[] b,
            int bAt,
            int bStride,
            float[] c,
            int column,
            int width,
            int rows,
            int k,
            int n) {
        for (int i = 0; i < rows; i += 4) {
            if (width == 4 * WIDTH) {
                fourByFour(a, i * rowStride, rowStride, columnStride, b, bAt, bStride, c, i * n + column, k, n);
            } else if (width == 2 * WIDTH) {
                fourByTwo(a, i * rowStride, rowStride, columnStride, b, bAt, bStride, c, i * n + column, k, n);
            } else {
                fourByOne(a, i * rowStride, rowStride, columnStride, b, bAt, bStride, c, i * n + column, k, n);
            }
        }
    }

    private static void fourByFour(
            float[] a,
            int aAt,
            int rowStride,
            int columnStride,
            float[] b,
            int bAt,
            int bStride,
            float[] c,
            int cAt,
            int k,
            int n) {
        FloatVector c00 = fromArray(SPECIES, c, cAt);
        FloatVector c01 = fromArray(SPECIES, c, cAt + WIDTH);
        FloatVector c02 = fromArray(SPECIES, c, cAt + 2 * WIDTH);
        FloatVector c03 = fromArray(SPECIES, c, cAt + 3 * WIDTH);
        FloatVector c10 = fromArray(SPECIES, c, cAt + n);
        FloatVector c11 = fromArray(SPECIES, c, cAt + n + WIDTH);
        FloatVector c12 = fromArray(SPECIES, c, cAt + n + 2 * WIDTH);
        FloatVector c13 = fromArray(SPECIES, c, cAt + n + 3 * WIDTH);
        FloatVector c20 = fromArray(SPECIES, c, cAt + 2 * n);
        FloatVector c21 = fromArray(SPECIES, c, cAt + 2 * n + WIDTH);
        FloatVector c22 = fromArray(SPECIES, c, cAt + 2 * n + 2 * WIDTH);
        FloatVector c23 = fromArray(SPECIES, c, cAt + 2 * n + 3 * WIDTH);
        FloatVector c30 = fromArray(SPECIES, c, cAt + 3 * n);
        FloatVector c31 = fromArray(SPECIES, c, cAt + 3 * n + WIDTH);
        FloatVector c32 = fromArray(SPECIES, c, cAt + 3 * n + 2 * WIDTH);
        FloatVector c33 = fromArray(SPECIES, c, cAt + 3 * n + 3 * WIDTH);
        for (int p = 0; p < k; p++, aAt += columnStride, bAt += bStride) {
            FloatVector b0 = fromArray(SPECIES, b, bAt);
            FloatVector b1 = fromArray(SPECIES, b, bAt + WIDTH);
            FloatVector b2 = fromArray(SPECIES, b, bAt + 2 * WIDTH);
            FloatVector b3 = fromArray(SPECIES, b, bAt + 3 * WIDTH);
            FloatVector a0 = broadcast(SPECIES, a[aAt]);
            c00 = a0.fma(b0, c00);
            c01 = a0.fma(b1, c01);
            c02 = a0.fma(b2, c02);
            c03 = a0.fma(b3, c03);
            FloatVector a1 = broadcast(SPECIES, a[aAt + rowStride]);
            c10 = a1.fma(b0, c10);
            c11 = a1.fma(b1, c11);
            c12 = a1.fma(b2, c12);
            c13 = a1.fma(b3, c13);
            FloatVector a2 = broadcast(SPECIES, a[aAt + 2 * rowStride]);
            c20 = a2.fma(b0, c20);
            c21 = a2.fma(b1, c21);
            c22 = a2.fma(b2, c22);
            c23 = a2.fma(b3, c23);
            FloatVector a3 = broadcast(SPECIES, a[aAt + 3 * rowStride]);
            c30 = a3.fma(b0, c30);
            c31 = a3.fma(b1, c31);
            c32 = a3.fma(b2, c32);
            c33 = a3.fma(b3, c33);
        }
        c00.intoArray(c, cAt);
        c01.intoArray(c, cAt + WIDTH);
        c02.intoArray(c, cAt + 2 * WIDTH);
        c03.intoArray(c, cAt + 3 * WIDTH);
        c10.intoArray(c, cAt + n);
        c11.intoArray(c, cAt + n + WIDTH);
        c12.intoArray(c, cAt + n + 2 * WIDTH);
        c13.intoArray(c, cAt + n + 3 * WIDTH);
        c20.intoArray(c, cAt + 2 * n);
        c21.intoArray(c, cAt + 2 * n + WIDTH);
        c22.intoArray(c, cAt + 2 * n + 2 * WIDTH);
        c23.intoArray(c, cAt + 2 * n + 3 * WIDTH);
        c30.intoArray(c, cAt + 3 * n);
        c31.intoArray(c, cAt + 3 * n + WIDTH);
        c32.intoArray(c, cAt + 3 * n + 2 * WIDTH);
        c33.intoArray(c, cAt + 3 * n + 3 * WIDTH);
    }

    private static void fourByTwo(
            float[] a,
            int aAt,
            int rowStride,
            int columnStride,
            float[] b,
            int bAt,
            int bStride,
            float[] c,
            int cAt,
            int k,
            int n) {
        FloatVector c00 = fromArray(SPECIES, c, cAt);
        FloatVector c01 = fromArray(SPECIES, c, cAt + WIDTH);
        FloatVector c10 = fromArray(SPECIES, c, cAt + n);
        FloatVector c11 = fromArray(SPECIES, c, cAt + n + WIDTH);
        FloatVector c20 = fromArray(SPECIES, c, cAt + 2 * n);
        FloatVector c21 = fromArray(SPECIES, c, cAt + 2 * n + WIDTH);
        FloatVector c30 = fromArray(SPECIES, c, cAt + 3 * n);
        FloatVector c31 = fromArray(SPECIES, c, cAt + 3 * n + WIDTH);
        for (int p = 0; p < k; p++, aAt += columnStride, bAt += bStride) {
            FloatVector b0 = fromArray(SPECIES, b, bAt);
            FloatVector b1 = fromArray(SPECIES, b, bAt + WIDTH);
            FloatVector a0 = broadcast(SPECIES, a[aAt]);
            c00 = a0.fma(b0, c00);
            c01 = a0.fma(b1, c01);
            FloatVector a1 = broadcast(SPECIES, a[aAt + rowStride]);
            c10 = a1.fma(b0, c10);
            c11 = a1.fma(b1, c11);
            FloatVector a2 = broadcast(SPECIES, a[aAt + 2 * rowStride]);
            c20 = a2.fma(b0, c20);
            c21 = a2.fma(b1, c21);
            FloatVector a3 = broadcast(SPECIES, a[aAt + 3 * rowStride]);
            c30 = a3.fma(b0, c30);
            c31 = a3.fma(b1, c31);
        }
        c00.intoArray(c, cAt);
        c01.intoArray(c, cAt + WIDTH);
        c10.intoArray(c, cAt + n);
        c11.intoArray(c, cAt + n + WIDTH);
        c20.intoArray(c, cAt + 2 * n);
        c21.intoArray(c, cAt + 2 * n + WIDTH);
        c30.intoArray(c, cAt + 3 * n);
        c31.intoArray(c, cAt + 3 * n + WIDTH);
    }

    private static void fourByOne(
            float[] a,
            int aAt,
            int rowStride,
            int columnStride,
            float[] b,
            int bAt,
            int bStride,
            float[] c,
            int cAt,
            int k,
            int n) {
        FloatVector c00 = fromArray(SPECIES, c, cAt);
        FloatVector c10 = fromArray(SPECIES, c, cAt + n);
        FloatVector c20 = fromArray(SPECIES, c, cAt + 2 * n);
        FloatVector c30 = fromArray(SPECIES, c, cAt + 3 * n);
        for (int p = 0; p < k; p++, aAt += columnStride, bAt += bStride) {
            FloatVector b0 = fromArray(SPECIES, b, bAt);
            FloatVector a0 = broadcast(SPECIES, a[aAt]);
            c00 = a0.fma(b0, c00);
            FloatVector a1 = broadcast(SPECIES, a[aAt + rowStride]);
            c10 = a1.fma(b0, c10);
            FloatVector a2 = broadcast(SPECIES, a[aAt + 2 * rowStride]);
            c20 = a2.fma(b0, c20);
            FloatVector a3 = broadcast(SPECIES, a[aAt + 3 * rowStride]);
            c30 = a3.fma(b0, c30);
        }
        c00.intoArray(c, cAt);
        c10.intoArray(c, cAt + n);
        c20.intoArray(c, cAt + 2 * n);
        c30.intoArray(c, cAt + 3 * n);
    }

    private static void oneByEight(
            float[] a, int aAt, int columnStride, float[] b, int column, float[] c, int cAt, int k, int n) {
        FloatVector c0 = fromArray(SPECIES, c, cAt);
        FloatVector c1 = fromArray(SPECIES, c, cAt + WIDTH);
        FloatVector c2 = fromArray(SPECIES, c, cAt + 2 * WIDTH);
        FloatVector c3 = fromArray(SPECIES, c, cAt + 3 * WIDTH);
        FloatVector c4 = fromArray(SPECIES, c, cAt + 4 * WIDTH);
        FloatVector c5 = fromArray(SPECIES, c, cAt + 5 * WIDTH);
        FloatVector c6 = fromArray(SPECIES, c, cAt + 6 * WIDTH);
        FloatVector c7 = fromArray(SPECIES, c, cAt + 7 * WIDTH);
        for (int p = 0, at = column; p < k; p++, at += n, aAt += columnStride) {
            FloatVector factor = broadcast(SPECIES, a[aAt]);
            c0 = factor.fma(fromArray(SPECIES, b, at), c0);
            c1 = factor.fma(fromArray(SPECIES, b, at + WIDTH), c1);
            c2 = factor.fma(fromArray(SPECIES, b, at + 2 * WIDTH), c2);
            c3 = factor.fma(fromArray(SPECIES, b, at + 3 * WIDTH), c3);
            c4 = factor.fma(fromArray(SPECIES, b, at + 4 * WIDTH), c4);
            c5 = factor.fma(fromArray(SPECIES, b, at + 5 * WIDTH), c5);
            c6 = factor.fma(fromArray(SPECIES, b, at + 6 * WIDTH), c6);
            c7 = factor.fma(fromArray(SPECIES, b, at + 7 * WIDTH), c7);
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

    /** Takes one to four vectors. Repeating the last costs nothing, since each sum waits for its own latency. */
    private static void oneByFour(
            float[] a, int aAt, int columnStride, float[] b, int column, float[] c, int cAt, int k, int n, int width) {
        int last = width - WIDTH;
        int second = Math.min(WIDTH, last);
        int third = Math.min(2 * WIDTH, last);
        FloatVector c0 = fromArray(SPECIES, c, cAt);
        FloatVector c1 = fromArray(SPECIES, c, cAt + second);
        FloatVector c2 = fromArray(SPECIES, c, cAt + third);
        FloatVector c3 = fromArray(SPECIES, c, cAt + last);
        for (int p = 0, at = column; p < k; p++, at += n, aAt += columnStride) {
            FloatVector factor = broadcast(SPECIES, a[aAt]);
            c0 = factor.fma(fromArray(SPECIES, b, at), c0);
            c1 = factor.fma(fromArray(SPECIES, b, at + second), c1);
            c2 = factor.fma(fromArray(SPECIES, b, at + third), c2);
            c3 = factor.fma(fromArray(SPECIES, b, at + last), c3);
        }
        c0.intoArray(c, cAt);
        c1.intoArray(c, cAt + second);
        c2.intoArray(c, cAt + third);
        c3.intoArray(c, cAt + last);
    }
}
