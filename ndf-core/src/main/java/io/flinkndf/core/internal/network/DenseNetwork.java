package io.flinkndf.core.internal.network;

import io.flinkndf.core.internal.SeededRandom;
import io.flinkndf.core.internal.Workspace;
import io.flinkndf.core.internal.kernel.Kernel;
import io.flinkndf.core.network.Activations;
import io.flinkndf.core.network.Network;

/**
 * One hidden layer with leaky ReLU, scaled to a root mean square of 1. Its one array of weights is [input][hidden].
 * The backward passes leave the gradient before the activation in the block's errors, for the embeddings.
 */
final class DenseNetwork implements Network {
    private static final Kernel KERNEL = Kernel.BEST;
    private static final float NORM_EPSILON = 1e-6f;

    /** Where the rows' scale factors start in the block's scratch; the kernel uses what lies before. */
    private static final int NORMS = Kernel.LANES;

    // The deviations of new weights; the first is divided by the root of the inputs.
    private static final float INPUT_SCALE = 0.5f;
    private static final float ADDED_UNIT_SCALE = 0.25f;

    private final int inputs;
    private final int fields;
    private final int hidden;

    DenseNetwork(int inputs, int fields, int hidden) {
        this.inputs = inputs;
        this.fields = fields;
        this.hidden = hidden;
    }

    /** Returns weights[input][hidden] with random ones for added units. */
    static float[] widened(float[] weights, int hidden, int newHidden, SeededRandom random) {
        int inputs = weights.length / hidden;
        float[] wider = random.nextCentred(inputs * newHidden, ADDED_UNIT_SCALE);
        for (int input = 0; input < inputs; input++) {
            System.arraycopy(weights, input * hidden, wider, input * newHidden, hidden);
        }
        return wider;
    }

    @Override
    public int[] heads() {
        return new int[] {hidden};
    }

    @Override
    public float[][] initialWeights(long seed) {
        double deviation = INPUT_SCALE / Math.sqrt(Math.max(inputs, fields));
        return new float[][] {new SeededRandom(seed).nextCentred(inputs * hidden, deviation)};
    }

    @Override
    public void forward(float[][] weights, Activations block) {
        float[] features = block.features;
        float[] scratch = Workspace.atLeast(block.scratch, NORMS + block.rows);
        block.scratch = scratch;
        KERNEL.addProduct(
                block.inputs, block.inputWidth, 1, weights[0], features, block.rows, block.inputWidth, hidden);
        KERNEL.leak(features, features, block.rows * hidden);
        for (int row = 0; row < block.rows; row++) {
            int at = row * hidden;
            float meanSquare = KERNEL.dot(features, at, features, at, hidden, scratch) / hidden;
            scratch[NORMS + row] = 1 / (float) Math.sqrt(meanSquare + NORM_EPSILON);
            KERNEL.blend(features, at, scratch[NORMS + row], features, at, 0, hidden);
        }
    }

    @Override
    public void addGradient(float[][] weights, Activations block, float[][] gradient) {
        backward(block);
        KERNEL.addProduct(
                block.inputs, 1, block.inputWidth, block.errors, gradient[0], block.inputWidth, block.rows, hidden);
    }

    /** Also leaves the sum of the rows' errors in the first row's place. */
    @Override
    public void sumInputErrors(float[][] weights, Activations block, float[] sums) {
        backward(block);
        for (int row = 1; row < block.rows; row++) {
            KERNEL.blend(block.errors, 0, 1, block.errors, row * hidden, 1, hidden);
        }
        for (int input = 0; input < block.inputWidth; input++) {
            sums[input] += KERNEL.dot(weights[0], input * hidden, block.errors, 0, hidden, block.scratch);
        }
    }

    private void backward(Activations block) {
        for (int row = 0; row < block.rows; row++) {
            int at = row * hidden;
            float norm = block.scratch[NORMS + row];
            float along = KERNEL.dot(block.features, at, block.errors, at, hidden, block.scratch) / hidden;
            KERNEL.blend(block.errors, at, norm, block.features, at, -norm * along, hidden);
        }
        KERNEL.leak(block.errors, block.features, block.rows * hidden);
    }
}
