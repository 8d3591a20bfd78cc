package io.flinkndf.core.internal.kernel;

/**
 * A matrix b[k][n] in the form that a kernel multiplies by fastest. Scoring a lone row waits for the weights to come
 * from memory, so the vector kernel holds them as 16-bit fractions of the largest. That moves a probability by about
 * 10⁻⁵.
 */
public final class Compact {
    /** The portable kernel's form: the matrix itself. */
    float[] floats = {};

    /**
     * The vector kernel's: [panel][k / 2][column], with an even row in the upper halves and the next in the lower. The
     * last panel ends at the last column, and has zeros where it overlaps the one before.
     */
    int[] pairs = {};

    /** What 1 in an upper half stands for, over 2^16. */
    float unit;
}
