package io.flinkndf.core.internal.features;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Which of a row's columns go to which inputs, in flat lists that leave nothing to decide for each row. */
final class InputPlan {
    private static final double DAY_MILLIS = 86_400_000;

    /** The slowest wave spans about five and a half spreads. */
    private static final double TURNS_PER_SPREAD = 0.18;

    /** Columns that lie side by side, as do their standardised values. */
    private record Run(int column, int input, int length, float gain) {}

    private final List<Run> runs = new ArrayList<>();
    private int[] waves = {}; // [][column, its standardised input, first input]
    private int[] times = {}; // [][column, first input]
    private int[] flags = {}; // [][column, input]

    void addScaled(int column, int input, int length, float gain) {
        Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
        if (last != null && last.column + last.length == column && last.gain == gain) {
            runs.set(runs.size() - 1, new Run(last.column, last.input, last.length + length, gain));
        } else {
            runs.add(new Run(column, input, length, gain));
        }
    }

    /** The column must already be among the scaled ones. */
    void addWaves(int column, int input) {
        for (Run run : runs) {
            if (column >= run.column && column < run.column + run.length) {
                waves = appended(waves, column, run.input + column - run.column, input);
            }
        }
    }

    void addTime(int column, int input) {
        times = appended(times, column, input);
    }

    void addMissingFlag(int column, int input) {
        flags = appended(flags, column, input);
    }

    /** Writes over zeros at {@code x[xAt]}. An image's pixels all take the scale of column 0. */
    void encode(Scaler scaler, boolean image, double[] values, int at, float[] x, int xAt) {
        for (int r = 0; r < runs.size(); r++) {
            Run run = runs.get(r);
            for (int i = 0; i < run.length; i++) {
                float z = scaler.standardise(image ? 0 : run.column + i, values[at + run.column + i]);
                x[xAt + run.input + i] = run.gain * z;
            }
        }
        for (int i = 0; i < waves.length; i += 3) {
            if (!Double.isNaN(values[at + waves[i]])) {
                Waves.write(x[xAt + waves[i + 1]] * TURNS_PER_SPREAD, x, xAt + waves[i + 2]);
            }
        }
        for (int i = 0; i < times.length; i += 2) {
            double millis = values[at + times[i]];
            if (Double.isFinite(millis)) {
                Waves.write(millis / DAY_MILLIS, x, xAt + times[i + 1]);
                Waves.write(millis / (7 * DAY_MILLIS), x, xAt + times[i + 1] + Waves.COUNT);
            }
        }
        for (int i = 0; i < flags.length; i += 2) {
            x[xAt + flags[i + 1]] = Double.isNaN(values[at + flags[i]]) ? 1 : 0;
        }
    }

    private static int[] appended(int[] list, int... entry) {
        int[] longer = Arrays.copyOf(list, list.length + entry.length);
        System.arraycopy(entry, 0, longer, list.length, entry.length);
        return longer;
    }
}
