package io.flinkndf.core.internal.kernel;

/**
 * The arithmetic that dominates learning, on flat arrays that the caller owns.
 *
 * <p>Every row length is a multiple of {@link #LANES}, so no loop has a tail and stored models do not depend on the
 * CPU. In the forest's arrays the tree is the innermost index: a lane is a tree. Nodes are numbered as in a heap,
 * from 0 at the root, so node n has children 2n + 1 and 2n + 2. Sums run in a fixed order and no result depends on
 * whether the JIT has compiled the code.
 */
public interface Kernel {
    /** Floats in the widest vector. */
    int LANES = 16;

    int DOTS_SCRATCH = 64 * LANES;

    /** The slope of the hidden layer's activation below zero. */
    float LEAK = 0.1f;

    /** The floor of a reach probability; products of small gates would otherwise become slow denormals. */
    float LEAST_REACH = 1e-12f;

    /** Added to decaying sums, which would otherwise pass through the denormals on their way to zero. */
    float TINY = 1e-30f;

    /**
     * Rounders. With t = x·rounder, t − (t − x) is x itself for the first, and for the second the nearest float whose
     * lower 16 bits are zero (Veltkamp's splitting).
     */
    float EXACT = 1;

    float HALF = 65_537;

    /** The fastest kernel that this JVM can run. */
    Kernel BEST = Kernels.choose();

    /** Rounds a row length up to whole vectors. */
    static int padded(int length) {
        return (length + LANES - 1) / LANES * LANES;
    }

    /** Returns the rounder for a running mean that keeps that share of itself. Rounding would undo a slow decay. */
    static float rounderFor(double kept) {
        return kept <= 1 - 1.0 / 128 ? HALF : EXACT;
    }

    /** Returns {@code vector} or {@code portable}. */
    String name();

    /** c[m][n] += a·b[k][n], where a's element (i, p) is {@code a[i * rowStride + p * columnStride]}. */
    void addProduct(float[] a, int rowStride, int columnStride, float[] b, float[] c, int m, int k, int n);

    /** Readies b[k][n], where k is a multiple of LANES, for {@link #addCompactProduct}. {@code scratch} holds LANES floats. */
    void compact(float[] b, int k, int n, Compact into, float[] scratch);

    /**
     * c[m][n] += a[m][k]·b. It may overwrite a, and {@code scratch} holds 4·k·LANES floats.
     *
     * @param backwards changes no result; by turns, it starts with the part of b that is still in the cache
     */
    void addCompactProduct(float[] a, Compact b, float[] c, int m, int k, int n, boolean backwards, float[] scratch);

    /** c[m][n] = a[m][k]·bᵀ for b[n][k]. {@code scratch} holds 4·n·LANES floats. */
    void multiplyByTranspose(float[] a, float[] b, float[] c, int m, int k, int n, float[] scratch);

    /** y = keep·y + gain·x. */
    void blend(float[] y, int yAt, float keep, float[] x, int xAt, float gain, int length);

    /** x = xx·x + xy·y and y = yx·x + yy·y, both from the old values. The rounder applies to y. */
    void mix(float[] x, float xx, float xy, float[] y, float yx, float yy, float rounder);

    /** Returns Σ a·b. {@code scratch} holds LANES floats. */
    float dot(float[] a, int aAt, float[] b, int bAt, int length, float[] scratch);

    /**
     * Sets out[i] to the dot product of the rows that start at a[aAt[i]] and b[bAt[i]]. {@code scratch} holds
     * {@link #DOTS_SCRATCH} floats.
     */
    void dots(float[] a, int[] aAt, float[] b, int[] bAt, int length, float[] out, int count, float[] scratch);

    /**
     * Writes a row's dot product with each of b's rows, whose length is a multiple of 2·LANES. {@code scratch} holds
     * LANES floats for each, and for one more.
     */
    void dotWithEach(float[] a, int aAt, float[][] b, int length, float[] out, int outAt, float[] scratch);

    /** Multiplies y by {@link #LEAK} wherever x is negative: leaky ReLU when y is x, and its derivative otherwise. */
    void leak(float[] y, float[] x, int length);

    /** Replaces each f by d = σ(f). */
    void sigmoid(float[] values, int length);

    /** Fills reach[2·splits + 1][trees] with μ, from the roots' μ and gates[splits][trees]. */
    void route(float[] gates, int gatesAt, float[] reach, int splits, int trees);

    /** Sets out[trees] to each tree's Σ μ·π over one class's pi[leaves][trees]. */
    void likelihood(float[] reach, float[] pi, float[] out, int leaves, int trees);

    /** Turns the leaves' μ into A = μ·π·scale[tree]; with a scale of 1 / P this is the paper's A. Adds gain·A to sums[leaves][trees]. */
    void posterior(float[] reach, float[] pi, float[] scale, float[] sums, float gain, int leaves, int trees);

    /** Sums A up the tree in {@code reach}, and replaces each gate d by ∂L/∂f = d·A_right − (1 − d)·A_left. */
    void backward(float[] gates, int gatesAt, float[] reach, int splits, int trees);

    /** One Adam step, whose rate and epsilon already hold the bias corrections. */
    void adam(float[] weights, float[] gradient, float[] mean, float[] square, int from, int length, AdamStep step);

    /** The scalars of {@link #adam}; mutable so that a step allocates nothing. */
    final class AdamStep {
        /** What weight decay leaves of a weight. */
        public float keep;

        public float rate;
        public float beta1;
        public float beta2;
        public float epsilon;

        /** For the moments that are kept. */
        public float rounder = EXACT;
    }
}
