package io.flinkndf.core.internal.training;

import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import io.flinkndf.core.internal.kernel.Kernel;
import io.flinkndf.core.internal.network.Theta;
import java.util.Arrays;

/**
 * The latest θ and its running average, held in two copies of the weights although a third, their blend, is served.
 * Between mini-batches the model's θ is that blend, and this holds the average minus the latest, mostly in 16
 * bits. From {@link #part} to {@link #blend}, the model's θ is the latest and this is the average.
 */
final class Average {
    final Theta theta;
    private float rounder = Kernel.HALF;

    /** Starts level with that θ. */
    Average(Theta served) {
        theta = new Theta(served);
        Arrays.stream(theta.arrays).forEach(array -> Arrays.fill(array, 0));
    }

    Average(Input in) {
        theta = new Theta(in);
    }

    void write(Output out) {
        out.putInt(theta.arrays.length);
        Arrays.stream(theta.arrays).forEach(out::putRounded);
    }

    long storedBytes() {
        return theta.sizeInBytes() / (rounder == Kernel.HALF ? 2 : 1);
    }

    /** Takes the share that the average had in the last blend. */
    void part(Theta served, float trust) {
        served.mix(1, -trust, theta, 1, 1 - trust, Kernel.EXACT);
    }

    /** Moves the average a share of the way to the latest θ, and replaces that by the blend. */
    void blend(Theta latest, float share, float trust) {
        float kept = 1 - share;
        rounder = Kernel.rounderFor(kept);
        latest.mix(1 - trust * kept, trust * kept, theta, -kept, kept, rounder);
    }
}
