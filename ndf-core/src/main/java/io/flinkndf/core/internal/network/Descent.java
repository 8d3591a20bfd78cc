package io.flinkndf.core.internal.network;

import io.flinkndf.core.LearnerOptions;
import io.flinkndf.core.Optimizer;
import io.flinkndf.core.internal.Workspace;
import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import io.flinkndf.core.internal.kernel.Kernel;
import java.util.Arrays;

/** Applies gradients to θ by SGD or Adam, and holds their running moments. */
public final class Descent {
    public static final float BETA2 = 0.99f;

    private static final Kernel KERNEL = Kernel.BEST;
    private static final float EPSILON = 1e-10f;

    /** Whitened weights and embeddings take this much larger steps than the splits. */
    private static final float INPUT_RATE = 1.2f;

    private final LearnerOptions options;
    private final boolean whitens;
    private final Whitening whitening;
    private float[][] means = {};
    private float[][] squares = {};
    private final Kernel.AdamStep adam = new Kernel.AdamStep();
    private double beta1Power = 1;
    private double beta2Power = 1;
    private double embeddingSquare;
    private long steps;

    public Descent(LearnerOptions options, int fixedInputs) {
        this(options, new Whitening(options.network().isDense() ? fixedInputs : 0));
    }

    /** Reads stored moments, and drops them if they are another optimiser's. */
    public Descent(LearnerOptions options, int fixedInputs, Input in) {
        this(options, new Whitening(options.network().isDense() ? fixedInputs : 0, in));
        means = new float[in.getCount(8)][];
        squares = new float[means.length][];
        Arrays.setAll(means, i -> in.getFloats());
        Arrays.setAll(squares, i -> in.getFloats());
        beta1Power = in.getDouble();
        beta2Power = in.getDouble();
        embeddingSquare = in.getDouble();
        steps = in.getLong();
        if (!in.getString().equals(options.optimizer().name())) {
            restart();
        }
    }

    private Descent(LearnerOptions options, Whitening whitening) {
        this.options = options;
        this.whitening = whitening;
        whitens = options.adaptive()
                && options.optimizer() == Optimizer.ADAM
                && options.network().isDense();
        // Moments are most of what a quiet key reads and writes for each mini-batch.
        adam.rounder = whitens ? Kernel.rounderFor(Math.max(options.momentum(), BETA2)) : Kernel.EXACT;
    }

    public void write(Output out) {
        whitening.write(out);
        out.putInt(means.length);
        Arrays.stream(means).forEach(out::putRounded);
        Arrays.stream(squares).forEach(out::putRounded);
        out.putDouble(beta1Power)
                .putDouble(beta2Power)
                .putDouble(embeddingSquare)
                .putLong(steps);
        out.putString(options.optimizer().name());
    }

    public long sizeInBytes() {
        return Float.BYTES * moments() + whitening.sizeInBytes();
    }

    public long storedBytes() {
        return (adam.rounder == Kernel.HALF ? Short.BYTES : Float.BYTES) * moments() + whitening.sizeInBytes();
    }

    private long moments() {
        long floats = 0;
        for (int i = 0; i < means.length; i++) {
            floats += means[i].length + squares[i].length;
        }
        return floats;
    }

    public long steps() {
        return steps;
    }

    /** Forgets the moments, as when the weights have changed places. */
    public void restart() {
        means = new float[0][];
        squares = new float[0][];
        beta1Power = 1;
        beta2Power = 1;
    }

    /** Takes note of new examples: the workspace's first rows. */
    public void observe(Workspace work, int rows) {
        if (whitens) {
            whitening.observe(work, rows, work.inputWidth);
        }
    }

    /** Takes one step. Decay applies to the splits alone, whose gates would otherwise harden and stop learning. */
    public void step(Theta theta, Gradient gradient, float rate, Workspace work) {
        steps++;
        theta.changed();
        beta1Power *= options.momentum();
        beta2Power *= BETA2;
        float unbias = (float) Math.sqrt(1 - beta2Power);
        adam.beta1 = (float) options.momentum();
        adam.beta2 = BETA2;
        adam.epsilon = EPSILON * unbias;
        if (means.length == 0) {
            means = new float[theta.arrays.length][0];
            squares = new float[theta.arrays.length][0];
        }
        if (whitens) {
            whitening.before(theta.arrays[0], gradient.arrays[0], work.featureWidth, work);
        }
        for (int i = 0; i < theta.arrays.length; i++) {
            float[] weights = theta.arrays[i];
            boolean ofNetwork = i < theta.networkArrays();
            adam.rate = options.optimizer() == Optimizer.SGD
                    ? rate
                    : (float) (rate * unbias / (1 - beta1Power)) * (whitens && ofNetwork ? INPUT_RATE : 1);
            adam.keep = ofNetwork ? 1 : (float) Math.max(0, 1 - rate * options.weightDecay());
            means[i] = grown(means[i], weights.length);
            squares[i] = grown(squares[i], options.optimizer() == Optimizer.SGD ? 0 : weights.length);
            int row = i == theta.networkArrays() ? gradient.rowLength() : 0;
            if (row == 0) {
                step(i, weights, gradient.arrays[i], 0, weights.length);
            }
            for (int split = 0; row > 0 && split < weights.length / row; split++) {
                if (gradient.isTouched(split)) {
                    step(i, weights, gradient.arrays[i], split * row, row);
                }
            }
        }
        if (whitens) {
            whitening.after(theta.arrays[0], work.featureWidth, work);
        }
    }

    private void step(int array, float[] weights, float[] gradient, int from, int length) {
        if (options.optimizer() == Optimizer.SGD) {
            KERNEL.blend(means[array], from, adam.beta1, gradient, from, 1, length);
            KERNEL.blend(weights, from, adam.keep, means[array], from, -adam.rate, length);
        } else {
            KERNEL.adam(weights, gradient, means[array], squares[array], from, length, adam);
        }
    }

    /**
     * Returns the rate for embeddings, whose gradients have that mean square. They keep no moments of their own, as
     * a step touches few of them; under Adam they share one.
     */
    public float embeddingRate(float rate, float meanSquare) {
        if (options.optimizer() == Optimizer.SGD) {
            return rate;
        }
        embeddingSquare += (embeddingSquare == 0 ? 1 : 1 - BETA2) * (meanSquare - embeddingSquare);
        return (float) (INPUT_RATE * rate / (Math.sqrt(Math.max(embeddingSquare, meanSquare / 4)) + EPSILON));
    }

    private static float[] grown(float[] values, int length) {
        return values.length == length ? values : Arrays.copyOf(values, length);
    }
}
