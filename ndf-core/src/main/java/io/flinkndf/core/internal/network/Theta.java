package io.flinkndf.core.internal.network;

import io.flinkndf.core.internal.SeededRandom;
import io.flinkndf.core.internal.Shape;
import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import io.flinkndf.core.internal.kernel.Compact;
import io.flinkndf.core.internal.kernel.Kernel;
import java.util.Arrays;

/** θ: the network's arrays of weights, then the splits' weights, then the splits' biases. */
public final class Theta {
    private static final Kernel KERNEL = Kernel.BEST;

    /** How faintly old splits read added units at first, so that predictions barely move. */
    private static final float ADDED_UNIT_SHARE = 0.2f;

    public final float[][] arrays;
    private final Compact compact = new Compact();
    private volatile boolean compactIsCurrent;

    public Theta(float[][] network, float[] splitWeights, float[] splitBiases) {
        arrays = Arrays.copyOf(network, network.length + 2);
        arrays[network.length] = splitWeights;
        arrays[network.length + 1] = splitBiases;
    }

    public Theta(Input in) {
        arrays = new float[in.getCount(4)][];
        Arrays.setAll(arrays, i -> in.getFloats());
    }

    public Theta(Theta original) {
        arrays = new float[original.arrays.length][];
        Arrays.setAll(arrays, i -> original.arrays[i].clone());
    }

    public void write(Output out) {
        out.putInt(arrays.length);
        Arrays.stream(arrays).forEach(out::putFloats);
    }

    public long sizeInBytes() {
        long floats = 0;
        for (float[] array : arrays) {
            floats += array.length;
        }
        return 4 * floats;
    }

    /** Returns how many of the first arrays are the network's. */
    public int networkArrays() {
        return arrays.length - 2;
    }

    public float[] splitWeights() {
        return arrays[arrays.length - 2];
    }

    public float[] splitBiases() {
        return arrays[arrays.length - 1];
    }

    /** Returns split weights of [feature][gate] in the form for scoring. Any number of threads may ask at once. */
    public Compact compactSplitWeights(int features, float[] scratch) {
        if (!compactIsCurrent) {
            synchronized (compact) {
                if (!compactIsCurrent) {
                    KERNEL.compact(splitWeights(), features, splitBiases().length, compact, scratch);
                    compactIsCurrent = true;
                }
            }
        }
        return compact;
    }

    /** Follows any change to the splits' weights. */
    void changed() {
        compactIsCurrent = false;
    }

    /** Mixes each array with the other θ's; see {@link Kernel#mix}. */
    public void mix(float xx, float xy, Theta other, float yx, float yy, float rounder) {
        changed();
        for (int i = 0; i < arrays.length; i++) {
            KERNEL.mix(arrays[i], xx, xy, other.arrays[i], yx, yy, rounder);
        }
    }

    /** Makes room in a dense network for appended inputs. Their weights start at zero, which changes no f. */
    public void addInputs(int inputs, int hidden) {
        if (inputs * hidden > arrays[0].length) {
            arrays[0] = Arrays.copyOf(arrays[0], inputs * hidden);
        }
    }

    /** As {@link #grow}, with zeros for the added weights. */
    public void pad(Shape shape, Shape larger) {
        changed();
        arrays[0] = Shape.widened(arrays[0], shape.hidden(), larger.hidden());
        arrays[1] = Arrays.copyOf(
                Shape.widened(arrays[1], shape.gates(), larger.gates()), larger.hidden() * larger.gates());
        arrays[2] = Arrays.copyOf(arrays[2], larger.gates());
    }

    /** Adds hidden units to a dense network, and splits to weights of [hidden][split][tree]. */
    public void grow(Shape shape, Shape larger, double scale, long seed) {
        changed();
        SeededRandom random = new SeededRandom(seed);
        arrays[0] = DenseNetwork.widened(arrays[0], shape.hidden(), larger.hidden(), random);
        float[] weights = random.nextCentred(larger.hidden() * larger.gates(), scale / Math.sqrt(larger.hidden()));
        for (int unit = 0; unit < larger.hidden(); unit++) {
            int at = unit * larger.gates();
            if (unit < shape.hidden()) {
                System.arraycopy(splitWeights(), unit * shape.gates(), weights, at, shape.gates());
            } else {
                KERNEL.blend(weights, at, ADDED_UNIT_SHARE, weights, at, 0, shape.gates());
            }
        }
        arrays[1] = weights;
        arrays[2] = Arrays.copyOf(splitBiases(), larger.gates());
    }
}
