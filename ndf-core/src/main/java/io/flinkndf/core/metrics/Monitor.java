package io.flinkndf.core.metrics;

import io.flinkndf.core.Labels;
import io.flinkndf.core.LearnerOptions;
import io.flinkndf.core.ModelFormatException;
import io.flinkndf.core.Prediction;
import io.flinkndf.core.Row;
import io.flinkndf.core.Schema;
import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows one model: its prequential scores, its baselines and drift. For one thread at a time.
 *
 * <pre>{@code
 * // When the event comes:
 * Prediction served = learner.predict(row);
 * Baselines baselines = monitor.baselines();
 * monitor.observe(row, field -> learner.isUnseen(row, field));
 * // When its label comes, at once or days later:
 * boolean stepped = learner.learn(row, label);
 * monitor.observe(served, baselines, label);
 * if (stepped) {
 *     monitor.learned();
 * }
 * }</pre>
 */
public final class Monitor {
    /** How many labelled events the recent scores cover. Stored monitors depend on it. */
    public static final int RECENT_EVENTS = 1000;

    /** Keeps the log loss finite when the model gave the true class no probability. */
    private static final double LEAST_PROBABILITY = 1e-15;

    private static final int FORMAT_VERSION = 1;

    private final @Nullable String positiveClass;
    private final ClassTable classes;
    private final History history;
    private final IntConsumer releaseSlot;
    private final FieldWatch fields;
    private final LossWatch loss = new LossWatch();
    private final Outcome outcome = new Outcome();
    private Baselines baselines = Baselines.NONE;
    private @Nullable String lastLabel;

    private Monitor(Schema schema, LearnerOptions options) {
        positiveClass = options.positiveClass();
        classes = new ClassTable(options.maxClasses());
        history = new History(classes);
        releaseSlot = history::release;
        fields = new FieldWatch(schema);
    }

    public static Monitor create(Schema schema, LearnerOptions options) {
        Monitor monitor = new Monitor(schema, options);
        if (monitor.positiveClass != null) {
            monitor.slotOf(monitor.positiveClass);
        }
        return monitor;
    }

    /**
     * Restores what {@link #toBytes()} gave.
     *
     * @throws ModelFormatException if the bytes are cut short or from a newer release
     */
    public static Monitor fromBytes(Schema schema, LearnerOptions options, byte[] bytes) {
        Monitor monitor = new Monitor(schema, options);
        monitor.read(new Input(bytes));
        return monitor;
    }

    /** Returns what the baselines would answer now. Keep it with the prediction until the label comes. */
    public Baselines baselines() {
        return baselines;
    }

    /**
     * Counts a scored row, and returns any jumps in its fields' rates of missing or unseen values.
     *
     * @param isUnseen says whether the model has yet to learn from the row's value of the category at that position
     */
    public List<Drift> observe(Row row, IntPredicate isUnseen) {
        return fields.add(row, isUnseen);
    }

    /** Judges what was served for an event by its label, and returns any shift in the loss. */
    public List<Drift> observe(Prediction served, Baselines servedBaselines, String label) {
        String name = classes.contains(label) ? label : Labels.className(label);
        String predicted = served.label();
        outcome.predicted = predicted == null ? ClassTable.OTHER : slotOf(predicted);
        outcome.actual = slotOf(name);
        outcome.flags = (outcome.actual == outcome.predicted ? Outcome.CORRECT : 0)
                | (name.equals(servedBaselines.majority()) ? Outcome.MAJORITY_CORRECT : 0)
                | (name.equals(servedBaselines.lastLabel()) ? Outcome.LAST_LABEL_CORRECT : 0);
        readProbabilities(served, name);
        history.add(outcome);
        classes.count(outcome.actual);
        lastLabel = name;
        return predicted == null ? List.of() : loss.add(outcome.loss, history.size());
    }

    /** Lets the baselines know the labels observed so far. Call it whenever the model has learned a mini-batch. */
    public void learned() {
        if (lastLabel != null) {
            baselines = new Baselines(classes.majority(), lastLabel);
        }
    }

    /** Returns how many labelled events were observed. */
    public long labelled() {
        return history.size();
    }

    /** Computes the scores, which costs about as much as observing a few thousand events. */
    public Metrics snapshot(double meanLeafEntropy) {
        int positive = history.size() == 0 ? ClassTable.OTHER : classes.positive(positiveClass);
        Scores recent = history.recent().scores(classes, positive);
        Scores overall =
                history.size() <= RECENT_EVENTS ? recent : history.overall().scores(classes, positive);
        return new Metrics(fields.events(), overall, recent, meanLeafEntropy);
    }

    /** Estimates the memory held. */
    public int sizeInBytes() {
        return 128 + classes.sizeInBytes() + history.sizeInBytes() + fields.sizeInBytes() + LossWatch.BYTES;
    }

    /** Estimates the length of {@link #toBytes()}. */
    public int storedBytes() {
        return sizeInBytes() - history.sizeInBytes() + history.storedBytes();
    }

    public byte[] toBytes() {
        Output out = new Output(storedBytes()).putInt(FORMAT_VERSION);
        for (String name : Arrays.asList(lastLabel, baselines.majority(), baselines.lastLabel())) {
            out.putString(name == null ? "" : name);
        }
        classes.write(out);
        history.write(out);
        fields.write(out);
        loss.write(out);
        return out.toBytes();
    }

    private void read(Input in) {
        int version = in.getInt();
        if (version != FORMAT_VERSION) {
            throw new ModelFormatException("the stored metrics have format version " + version
                    + ", and this release reads only up to version " + FORMAT_VERSION);
        }
        lastLabel = readName(in);
        baselines = new Baselines(readName(in), readName(in));
        classes.read(in);
        history.read(in);
        fields.read(in);
        loss.read(in);
    }

    private static @Nullable String readName(Input in) {
        String name = in.getString();
        return name.isEmpty() ? null : name;
    }

    private int slotOf(String name) {
        return classes.slotOf(name, history.size(), releaseSlot);
    }

    private void readProbabilities(Prediction served, String label) {
        String rankedClass = classes.name(ClassTable.RANKED);
        List<String> known = served.classes();
        double ofLabel = 0;
        double ofPredicted = Double.NaN;
        double ofRanked = 0;
        // Summed, since 1 - p has lost its digits when p is near 1.
        double ofRest = 0;
        for (int i = 0; i < known.size(); i++) {
            String name = known.get(i);
            double probability = served.probability(i);
            if (name.equals(label)) {
                ofLabel = probability;
            }
            if (name.equals(served.label())) {
                ofPredicted = probability;
            }
            if (name.equals(rankedClass)) {
                ofRanked = probability;
            } else {
                ofRest += probability;
            }
        }
        // A model that knows no class yet is charged for a uniform guess, not for a confident mistake.
        double likelihood = known.isEmpty() ? 1.0 / Math.max(2, classes.size()) : ofLabel;
        outcome.loss = (float) Math.max(0, -Math.log(Math.max(likelihood, LEAST_PROBABILITY)));
        outcome.confidence = (float) ofPredicted;
        outcome.odds = (float) (ofRanked / ofRest);
    }
}
