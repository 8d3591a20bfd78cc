package io.flinkndf.core.internal.forest;

import io.flinkndf.core.internal.Shape;
import io.flinkndf.core.internal.Workspace;
import io.flinkndf.core.internal.kernel.Kernel;
import io.flinkndf.core.internal.network.Gradient;
import io.flinkndf.core.internal.network.Theta;
import java.util.Arrays;
import java.util.List;

/**
 * Routes every row to every leaf, as the paper does. The weights are [feature][split][tree], so all the f are one
 * matrix product, and a vector's lanes are trees.
 */
final class AllPaths implements Routing {
    private static final Kernel KERNEL = Kernel.BEST;

    /** The gates of this many rows stay in the second-level cache. */
    private static final int BLOCK = 64;

    private static final float[] ONE = {1};

    private final Shape shape;

    AllPaths(Shape shape) {
        this.shape = shape;
    }

    @Override
    public int block() {
        return BLOCK;
    }

    @Override
    public int inputs() {
        return shape.hidden();
    }

    @Override
    public int rowLength() {
        return 0;
    }

    @Override
    public long weights() {
        return (long) shape.hidden() * shape.gates();
    }

    @Override
    public void probabilities(Theta theta, Forest forest, Workspace work, float[] byClass) {
        int classes = forest.classes();
        startGates(theta, work);
        System.arraycopy(work.features, 0, work.errors, 0, work.rows * inputs());
        KERNEL.addCompactProduct(
                work.errors,
                theta.compactSplitWeights(inputs(), work.lanes),
                work.gates,
                work.rows,
                inputs(),
                shape.gates(),
                work.backwards,
                work.lanes);
        work.backwards = !work.backwards;
        KERNEL.sigmoid(work.gates, work.rows * shape.gates());
        // With these at the roots, a sum over all leaves is the mean over the trees.
        rootsAt(1f / shape.trees(), work);
        work.lanes = Workspace.atLeast(work.lanes, (classes + 1) * Kernel.LANES);
        for (int row = 0; row < work.rows; row++) {
            descend(work, row);
            KERNEL.dotWithEach(
                    work.reach, shape.gates(), forest.pi(), shape.leafSlots(), byClass, row * classes, work.lanes);
        }
    }

    @Override
    public void likelihoods(Theta theta, Forest forest, Workspace work) {
        gates(theta, work);
        for (int row = 0; row < work.rows; row++) {
            route(work, row);
            work.likelihoods[row] = probability(forest.pi(work.labels[row]), work);
        }
    }

    @Override
    public void learn(Theta theta, Forest forest, LeafStatistics statistics, Workspace work, Gradient gradient) {
        int gates = shape.gates();
        gates(theta, work);
        for (int row = 0; row < work.rows; row++) {
            int label = work.labels[row];
            route(work, row);
            work.likelihoods[row] = probability(forest.pi(label), work);
            for (int tree = 0; tree < shape.trees(); tree++) {
                work.byTree[tree] = work.steps(tree) ? work.weights[row] / work.byTree[tree] : 0;
            }
            posterior(forest.pi(label), work, statistics.window(label), work.leafGains[row]);
            backward(work, row);
        }
        KERNEL.addProduct(ONE, 0, 0, work.gates, gradient.splitBiases(), 1, work.rows, gates);
        KERNEL.addProduct(work.features, 1, inputs(), work.gates, gradient.splitWeights(), inputs(), work.rows, gates);
        if (theta.networkArrays() > 0) {
            featureErrors(theta, work);
        }
    }

    @Override
    public void reach(Theta theta, Workspace work, int firstTree, List<ReachedLeaves> trees) {
        gates(theta, work);
        for (int row = 0; row < work.rows; row++) {
            route(work, row);
            for (int i = 0; i < trees.size(); i++) {
                trees.get(i).addRow(work.reach, shape.gates() + firstTree + i, shape.lanes());
            }
        }
    }

    @Override
    public void slope(Theta theta, Forest forest, Workspace work) {
        gates(theta, work);
        Arrays.fill(work.byTree, 0, shape.trees(), 1f / shape.trees());
        for (int row = 0; row < work.rows; row++) {
            route(work, row);
            posterior(forest.pi(work.labels[row]), work, work.spare(shape.leafSlots()), 0);
            backward(work, row);
        }
        featureErrors(theta, work);
    }

    /** d = σ(f), for every row, split and tree. */
    private void gates(Theta theta, Workspace work) {
        startGates(theta, work);
        KERNEL.addProduct(
                work.features, inputs(), 1, theta.splitWeights(), work.gates, work.rows, inputs(), shape.gates());
        KERNEL.sigmoid(work.gates, work.rows * shape.gates());
    }

    /** Makes room, and starts each f at its bias. */
    private void startGates(Theta theta, Workspace work) {
        int gates = shape.gates();
        work.gates = Workspace.atLeast(work.gates, work.rows * gates);
        work.reach = Workspace.atLeast(work.reach, 2 * shape.leafSlots());
        work.byTree = Workspace.atLeast(work.byTree, shape.lanes());
        work.lanes = Workspace.atLeast(work.lanes, 4 * inputs() * Kernel.LANES);
        for (int row = 0; row < work.rows; row++) {
            System.arraycopy(theta.splitBiases(), 0, work.gates, row * gates, gates);
        }
    }

    /** Sets μ_root; the lanes past the last tree get none. */
    private void rootsAt(float mu, Workspace work) {
        Arrays.fill(work.reach, 0, shape.trees(), mu);
        Arrays.fill(work.reach, shape.trees(), shape.lanes(), 0);
    }

    private void route(Workspace work, int row) {
        rootsAt(1, work);
        descend(work, row);
    }

    /** μ_left = μ·d and μ_right = μ·(1 − d). */
    private void descend(Workspace work, int row) {
        KERNEL.route(work.gates, row * shape.gates(), work.reach, shape.splits(), shape.lanes());
    }

    /** Leaves each tree's P_T[y|x] = Σ π·μ in {@code byTree}, and returns the forest's mean. */
    private float probability(float[] pi, Workspace work) {
        KERNEL.likelihood(work.reach, pi, work.byTree, shape.leaves(), shape.lanes());
        float sum = 0;
        for (int tree = 0; tree < shape.trees(); tree++) {
            sum += work.byTree[tree];
        }
        return sum / shape.trees();
    }

    /** Turns the leaves' μ into π·μ times the tree's factor in {@code byTree}; with 1 / P_T[y|x] that is A. */
    private void posterior(float[] pi, Workspace work, float[] sums, float gain) {
        Arrays.fill(work.byTree, shape.trees(), shape.lanes(), 0);
        KERNEL.posterior(work.reach, pi, work.byTree, sums, gain, shape.leaves(), shape.lanes());
    }

    /** Replaces a row's gates by ∂L/∂f = d·A_right − (1 − d)·A_left. */
    private void backward(Workspace work, int row) {
        KERNEL.backward(work.gates, row * shape.gates(), work.reach, shape.splits(), shape.lanes());
    }

    private void featureErrors(Theta theta, Workspace work) {
        KERNEL.multiplyByTranspose(
                work.gates, theta.splitWeights(), work.errors, work.rows, shape.gates(), inputs(), work.lanes);
    }
}
