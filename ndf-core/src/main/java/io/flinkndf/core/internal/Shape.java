package io.flinkndf.core.internal;

import io.flinkndf.core.LearnerOptions;
import io.flinkndf.core.internal.forest.Routing;
import io.flinkndf.core.internal.kernel.Kernel;

/**
 * The sizes of a model's arrays. A model grows into its shape, so that a rarely seen key costs little and a stream
 * of two classes does not pay for the leaves that twenty would need.
 *
 * @param hidden the present width of the features that the splits read
 * @param depth the present depth of the trees
 */
public record Shape(int hidden, int trees, int depth) {
    // An adaptive model doubles its hidden layer on reaching some number of examples for each unit.
    private static final int LEAST_EXAMPLES_PER_UNIT = 12;
    private static final int MOST_EXAMPLES_PER_UNIT = 256;
    private static final int PATIENCE = 3;

    // An automatic depth gives each class about this many leaves, within these bounds.
    private static final int LEAVES_PER_CLASS = 4;
    private static final int LEAST_DEPTH = 3;
    private static final int MOST_DEPTH = 6;

    /** Returns the shape that is due after that many examples, of that many classes. Only dense layers grow. */
    public static Shape of(LearnerOptions options, long examples, int classes) {
        return new Shape(dueWidth(options, examples, classes), options.trees(), dueDepth(options, classes));
    }

    /** Returns this shape, or a larger one if it is due. */
    public Shape grown(LearnerOptions options, long examples, int classes) {
        int width = Math.max(hidden, dueWidth(options, examples, classes));
        int levels = Math.max(depth, dueDepth(options, classes));
        return !grows(options) || (width == hidden && levels == depth) ? this : new Shape(width, trees, levels);
    }

    private static boolean grows(LearnerOptions options) {
        return options.network().isDense() && Routing.isDense(options.splits());
    }

    private static int dueWidth(LearnerOptions options, long examples, int classes) {
        int fullWidth = Kernel.padded(options.hidden());
        int width = options.adaptive() && grows(options) ? Kernel.LANES : fullWidth;
        while (width < fullWidth && examples >= width * examplesPerUnit(width, classes)) {
            width *= 2;
        }
        return Math.min(width, fullWidth);
    }

    /** Each doubling gains less than the last, and gains late where there are few classes to tell apart. */
    private static long examplesPerUnit(int width, int classes) {
        int due = PATIENCE * width / Math.max(1, classes - 1);
        return Math.max(LEAST_EXAMPLES_PER_UNIT, Math.min(MOST_EXAMPLES_PER_UNIT, due));
    }

    private static int dueDepth(LearnerOptions options, int classes) {
        if (options.depth() > 0) {
            return options.depth();
        }
        int levels = grows(options) ? LEAST_DEPTH : MOST_DEPTH;
        while (levels < MOST_DEPTH && 1 << levels < LEAVES_PER_CLASS * classes) {
            levels++;
        }
        return levels;
    }

    /** Returns [row][newWidth] from [row][width], with zeros in the new columns. */
    public static float[] widened(float[] matrix, int width, int newWidth) {
        float[] wider = new float[matrix.length / width * newWidth];
        for (int row = 0; row < matrix.length / width; row++) {
            System.arraycopy(matrix, row * width, wider, row * newWidth, width);
        }
        return wider;
    }

    /** Returns [leaf][tree] for a deeper shape, in which each leaf has its ancestor's value times a share. */
    public float[] inherited(float[] byLeaf, Shape deeper, float share) {
        float[] spread = new float[deeper.leafSlots()];
        for (int leaf = 0; leaf < deeper.leaves(); leaf++) {
            int ancestor = leaf >> (deeper.depth - depth);
            Kernel.BEST.blend(spread, leaf * lanes(), 0, byLeaf, ancestor * lanes(), share, lanes());
        }
        return spread;
    }

    /** Returns the trees, rounded up to whole vectors; the lanes past the last tree neither learn nor vote. */
    public int lanes() {
        return Kernel.padded(trees);
    }

    /** Returns the leaves in one tree. */
    public int leaves() {
        return 1 << depth;
    }

    /** Returns the split nodes in one tree. */
    public int splits() {
        return leaves() - 1;
    }

    /** Returns the length of an array of [split][tree]. */
    public int gates() {
        return splits() * lanes();
    }

    /** Returns the length of an array of [leaf][tree]. */
    public int leafSlots() {
        return leaves() * lanes();
    }
}
