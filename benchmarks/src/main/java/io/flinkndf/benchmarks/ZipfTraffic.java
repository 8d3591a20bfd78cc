package io.flinkndf.benchmarks;

import io.flinkndf.core.Field;
import io.flinkndf.core.LearnerOptions;
import io.flinkndf.core.Row;
import io.flinkndf.core.Schema;
import io.flinkndf.flink.OnlineForest;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.MapFunction;

/**
 * Labelled events whose keys follow Zipf's law with exponent 1. A warm-up comes first. It either goes to the busiest key
 * alone, or gives every key a trained model and a partly filled mini-batch, as in a job that has run for long.
 */
public final class ZipfTraffic implements MapFunction<Long, ZipfTraffic.Event> {
    private static final long serialVersionUID = 1;
    private static final int FEATURES = 16;
    private static final long ONE_KEY_WARM_UP = 50_000;

    static final Schema SCHEMA = Schema.of(
            IntStream.range(0, FEATURES).mapToObj(i -> Field.number("x" + i)).toList());

    private final double[] cumulativeWeight;
    private final double[] warmUpEnd;
    private final boolean trainsEveryKey;

    @SuppressWarnings("ArrayRecordComponent") // events are never compared
    public record Event(long index, String key, double[] values, String label) {}

    ZipfTraffic(int keys, int batchSize, boolean trainsEveryKey) {
        this.trainsEveryKey = trainsEveryKey;
        cumulativeWeight = new double[keys];
        warmUpEnd = new double[keys];
        Arrays.setAll(cumulativeWeight, key -> 1.0 / (key + 1));
        Arrays.setAll(warmUpEnd, key -> batchSize + key % batchSize);
        Arrays.parallelPrefix(cumulativeWeight, Double::sum);
        Arrays.parallelPrefix(warmUpEnd, Double::sum);
    }

    static OnlineForest<Event> forest(LearnerOptions options) {
        return OnlineForest.of(SCHEMA, (Event event, Row row) -> row.schema().row(event.values()))
                .label(Event::label)
                .options(options);
    }

    long warmUpEvents() {
        return trainsEveryKey ? (long) warmUpEnd[warmUpEnd.length - 1] : ONE_KEY_WARM_UP;
    }

    @Override
    public Event map(Long index) {
        SplittableRandom random = new SplittableRandom(index);
        int key = index < warmUpEvents()
                ? (trainsEveryKey ? firstAbove(warmUpEnd, index + 0.5) : 0)
                : firstAbove(cumulativeWeight, random.nextDouble() * cumulativeWeight[cumulativeWeight.length - 1]);
        double[] x = new double[FEATURES];
        Arrays.setAll(x, i -> random.nextGaussian());
        boolean positive = x[0] * x[1] + x[2] - Math.abs(x[3]) + 0.3 * random.nextGaussian() > -0.5;
        return new Event(index, "key-" + key, x, positive ? "yes" : "no");
    }

    private static int firstAbove(double[] sorted, double value) {
        int found = Arrays.binarySearch(sorted, value);
        return Math.min(sorted.length - 1, found < 0 ? -found - 1 : found + 1);
    }
}
