package io.flinkndf.core.internal;

import io.flinkndf.core.internal.network.Centring;
import io.flinkndf.core.network.Activations;
import org.jspecify.annotations.Nullable;

/** Scratch buffers for a block of rows. They belong to a thread, so ten thousand learners share one set. */
public final class Workspace extends Activations {
    public static final int ALL_TREES = -1;

    private static final ThreadLocal<Workspace> OF_THREAD = ThreadLocal.withInitial(Workspace::new);

    // By row.
    public int[] labels = {};
    public float[] weights = {}; // the factor of its loss
    public float[] leafGains = {}; // what its weighted A is multiplied by in the leaf statistics
    public float[] likelihoods = {}; // the probability of its label

    /** The one tree that learns. */
    public int onlyTree = ALL_TREES;

    /** Is told of each row that a split sends both ways. */
    public @Nullable Centring centring;

    // The routing's own.
    public float[] gates = {};
    public float[] reach = {};
    public float[] byTree = {};
    public boolean backwards;

    /** The kernel's scratch, of a vector at least. */
    public float[] lanes = new float[16];

    private float[] spare = {};
    private float[] secondSpare = {};

    private Workspace() {}

    public static Workspace get() {
        return OF_THREAD.get();
    }

    /** Returns this thread's workspace, set up to score that many rows. */
    public static Workspace of(int rows, int inputWidth, int featureWidth) {
        Workspace work = get();
        work.rows = rows;
        work.inputWidth = inputWidth;
        work.featureWidth = featureWidth;
        work.noise = 0;
        work.view = 0;
        work.onlyTree = ALL_TREES;
        work.centring = null;
        work.inputs = atLeast(work.inputs, rows * inputWidth);
        work.features = atLeast(work.features, rows * featureWidth);
        work.errors = atLeast(work.errors, rows * featureWidth);
        if (work.labels.length < rows) {
            work.labels = new int[rows];
            work.weights = new float[rows];
            work.leafGains = new float[rows];
            work.likelihoods = new float[rows];
        }
        return work;
    }

    public boolean steps(int tree) {
        return onlyTree == ALL_TREES || onlyTree == tree;
    }

    public int steppedTrees(Shape shape) {
        return onlyTree == ALL_TREES ? shape.trees() : 1;
    }

    /** Returns a buffer for use between passes; it keeps its contents unless it must grow. */
    public float[] spare(int length) {
        spare = atLeast(spare, length);
        return spare;
    }

    /** Returns another such buffer, which the passes leave alone. */
    public float[] secondSpare(int length) {
        secondSpare = atLeast(secondSpare, length);
        return secondSpare;
    }

    public static float[] atLeast(float[] buffer, int length) {
        return buffer.length >= length ? buffer : new float[length];
    }
}
