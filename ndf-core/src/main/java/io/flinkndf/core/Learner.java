package io.flinkndf.core;

import io.flinkndf.core.internal.Header;
import io.flinkndf.core.internal.Parameters;
import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import io.flinkndf.core.internal.kernel.Kernel;
import io.flinkndf.core.internal.training.Pending;
import io.flinkndf.core.internal.training.Trainer;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A neural decision forest (Kontschieder et al., ICCV 2015) that learns from a stream. For one thread at a time; use
 * {@link #model()} to score from many.
 */
public final class Learner {
    /** The most that {@link #estimateBytes} may come to. */
    public static final long MAX_BYTES = 1L << 30;

    /**
     * A piece of a learner's state. The pieces are kept apart because they are needed at different times.
     *
     * @param page 0, but for {@link #REPLAY}
     */
    public record Part(String name, int page) {
        /** What scoring needs. */
        public static final Part PARAMETERS = new Part("PARAMETERS", 0);

        /** The optimiser and the leaf statistics: needed once per mini-batch. */
        public static final Part TRAINING = new Part("TRAINING", 0);

        /** The examples that await a full mini-batch. */
        public static final Part PENDING = new Part("PENDING", 0);

        /** The name of the pages of past examples. A mini-batch reads a few of them, and changes one or two. */
        public static final String REPLAY = "REPLAY";
    }

    /** The parts that have no pages. */
    private enum Whole {
        PARAMETERS,
        TRAINING,
        PENDING;

        Part part() {
            return new Part(name(), 0);
        }
    }

    /** Gives the bytes that a {@link PartSink} last received for a part, or null if there were none. */
    @FunctionalInterface
    public interface PartSource {
        byte @Nullable [] read(Part part);
    }

    @FunctionalInterface
    public interface PartSink {
        void write(Part part, byte[] bytes);
    }

    private final Schema schema;
    private final LearnerOptions options;
    private final PartSource source;
    private final Set<Whole> changed = EnumSet.noneOf(Whole.class);
    private @Nullable Parameters parameters;
    private @Nullable Trainer trainer;
    private @Nullable Pending pending;
    private boolean parametersRead;

    // A cache asks for these after every event, and adding them up would touch memory all over a cold model.
    private long heldBytes;
    private long storedParameterBytes;
    private long storedTrainerBytes;
    private long unsavedReplayBytes;

    private Learner(Schema schema, LearnerOptions options, PartSource source) {
        if (options.shards() > 1) {
            throw new IllegalArgumentException(
                    "a Learner is one shard; for " + options.shards() + ", use ShardedLearner");
        }
        this.schema = schema;
        this.options = options;
        this.source = source;
    }

    public static Learner create(Schema schema) {
        return create(schema, LearnerOptions.defaults());
    }

    /** Returns a learner that knows nothing. It holds no weights until its first mini-batch. */
    public static Learner create(Schema schema, LearnerOptions options) {
        long bytes = estimateBytes(schema, options);
        if (bytes > MAX_BYTES) {
            throw new IllegalArgumentException("such a model would take " + (bytes >> 20) + " MiB, past the limit of "
                    + (MAX_BYTES >> 20) + "; lower depth, trees, hidden or max_categories");
        }
        return new Learner(schema, options, part -> null);
    }

    /**
     * Returns a learner that goes on from a model.
     *
     * @throws ModelFormatException if the options give another shape than the model's
     */
    public static Learner startingFrom(Model model, LearnerOptions options) {
        Header.requireSameShape(model.schema(), model.options(), model.schema(), options);
        Learner learner = create(model.schema(), options);
        learner.parameters = model.parameters().copy(options);
        learner.parametersRead = true;
        learner.measure();
        learner.changed.add(Whole.PARAMETERS);
        return learner;
    }

    /**
     * Returns the learner whose state {@link #saveChanges} wrote. Each part is read when a later call first needs
     * it; that call throws {@link ModelFormatException} if the part does not fit the schema and options.
     */
    public static Learner restore(Schema schema, LearnerOptions options, PartSource source) {
        return new Learner(schema, options, source);
    }

    /** Returns the most heap that such a learner grows to, given ten classes or fewer. */
    public static long estimateBytes(Schema schema, LearnerOptions options) {
        return Trainer.estimateBytes(schema, options, Math.min(options.maxClasses(), 10));
    }

    /** Returns {@code vector} or {@code portable}. */
    public static String kernel() {
        return Kernel.BEST.name();
    }

    public Schema schema() {
        return schema;
    }

    public LearnerOptions options() {
        return options;
    }

    /** Scores a row with the model as it stands, and leaves the model as it is. */
    public Prediction predict(Row row) {
        accept(row);
        Parameters current = storedParameters();
        return current == null ? Prediction.NONE : current.predict(row.values());
    }

    /** Gives each row the prediction that {@link #predict(Row)} would, at less cost. */
    public List<Prediction> predict(List<Row> rows) {
        rows.forEach(this::accept);
        Parameters current = storedParameters();
        return current == null ? Collections.nCopies(rows.size(), Prediction.NONE) : current.predict(rows);
    }

    /** Lists the fields that most moved the prediction for a row; see {@link Model#explain}. */
    public List<Contribution> explain(Row row, int most) {
        accept(row);
        Parameters current = storedParameters();
        return current == null ? List.of() : current.explainer.explain(row.values(), most);
    }

    /** Lists the fields that most moved the probability of any one class. */
    public List<Contribution> explain(Row row, String label, int most) {
        accept(row);
        Parameters current = storedParameters();
        return current == null ? List.of() : current.explainer.explain(row.values(), Labels.canonical(label), most);
    }

    public boolean learn(Row row, String label) {
        return learn(row, label, 1);
    }

    /**
     * Adds an example to the mini-batch, and learns the mini-batch if it is now full.
     *
     * @param weight how many examples this one stands for; at 0 it is ignored
     * @return whether the model changed
     * @throws RejectedExampleException if the label or weight cannot be used
     */
    public boolean learn(Row row, String label, double weight) {
        String name = Labels.className(label);
        if (Labels.checkWeight(weight) == 0) {
            return false;
        }
        accept(row);
        Parameters current = storedParameters();
        changed.add(Whole.PENDING);
        if (current != null) {
            pending().requireRoom(name, current.classes);
        }
        pending().add(row.values(), name, weight);
        return pendingExamples() >= options.batchSize() && flush();
    }

    /** Learns the examples gathered so far, however few, and returns whether there were any. */
    public boolean flush() {
        if (pendingExamples() == 0) {
            return false;
        }
        trainer().learn(pending());
        pending().clear();
        measure();
        changed.add(Whole.PARAMETERS);
        changed.add(Whole.TRAINING);
        changed.add(Whole.PENDING);
        return true;
    }

    /** Applies the leaf update to the statistics gathered since the last one. Pending examples go on waiting. */
    public void closeWindow() {
        if (storedParameters() != null && trainer().closeWindow()) {
            changed.add(Whole.PARAMETERS);
            changed.add(Whole.TRAINING);
        }
    }

    public int pendingExamples() {
        return pending().size();
    }

    public long examplesLearned() {
        Parameters current = storedParameters();
        return current == null ? 0 : current.examplesLearned;
    }

    /** Returns how many times the model has changed. */
    public long modelVersion() {
        Parameters current = storedParameters();
        return current == null ? 0 : current.version;
    }

    /** Returns the mean entropy of the leaves' class distributions, in nats. */
    public double meanLeafEntropy() {
        Parameters current = storedParameters();
        return current == null ? 0 : current.forest.meanLeafEntropy();
    }

    /** Returns {@link Model#importance()} without a copy of the model, and nothing before the first step. */
    public List<Contribution> importance() {
        Parameters current = storedParameters();
        return current == null ? List.of() : current.explainer.importance();
    }

    /** Returns {@link Model#tree} without a copy of the model, and nothing before the first step. */
    public List<Leaf> tree(int index) {
        Parameters current = storedParameters();
        return current == null ? List.of() : new Model(current, Map.of()).tree(index);
    }

    /** Returns whether a field of the row holds a category value that the model does not know. */
    public boolean isUnseen(Row row, int field) {
        if (schema.fields().get(field).type() != FieldType.CATEGORY || row.isMissing(field)) {
            return false;
        }
        Parameters current = storedParameters();
        return current == null || current.embeddings.slotOf(row.values(), 0, field) < 0;
    }

    /** Returns an immutable copy of the model as it stands. */
    public Model model() {
        Parameters current = storedParameters();
        return new Model(current == null ? new Parameters(schema, options) : current.copy(options), Map.of());
    }

    /** Returns about how much heap the parts now in memory take. */
    public long sizeInBytes() {
        return heldBytes + sizeOf(Whole.PENDING) + 128;
    }

    /** Returns about how many bytes {@link #saveChanges} would write. */
    public long unsavedBytes() {
        return unsaved(Whole.PARAMETERS) + unsaved(Whole.TRAINING) + unsaved(Whole.PENDING) + unsavedReplayBytes;
    }

    /** Writes each part that has changed since it was last written or read. */
    public void saveChanges(PartSink sink) {
        // Reading a replay under another capacity lays its pages out anew, and this part says how they lie.
        if (trainer != null && trainer.recent().unsavedBytes() > 0) {
            changed.add(Whole.TRAINING);
        }
        for (Whole part : changed) {
            sink.write(
                    part.part(),
                    Output.toBytes(sizeOf(part) + 64L * schema.fields().size(), out -> write(part, out)));
        }
        if (trainer != null) {
            trainer.recent().saveChanges((bytes, page) -> sink.write(new Part(Part.REPLAY, page), bytes));
        }
        changed.clear();
        unsavedReplayBytes = 0;
    }

    /** Lets go of the saved parts that scoring does not need. Only for a learner whose source holds what was saved. */
    public void unloadTraining() {
        if (!changed.contains(Whole.TRAINING)) {
            trainer = null;
            measure();
        }
    }

    private void write(Whole part, Output out) {
        Header.write(out, schema, options);
        switch (part) {
            case PARAMETERS -> parameters().write(out);
            case TRAINING -> trainer().write(out);
            case PENDING -> pending().write(out);
        }
    }

    private Input replayPage(int page) {
        byte[] bytes = source.read(new Part(Part.REPLAY, page));
        return new Input(bytes == null ? new byte[0] : bytes);
    }

    private void accept(Row row) {
        row.requireSchema(schema);
        if (schema.hasTrend() && pending().trends().fill(row.values())) {
            changed.add(Whole.PENDING);
        }
    }

    private void measure() {
        heldBytes = (parameters == null ? 0 : parameters.sizeInBytes())
                + (trainer == null
                        ? 0
                        : trainer.sizeInBytes() + trainer.recent().sizeInBytes());
        storedParameterBytes = parameters == null ? 0 : parameters.storedBytes();
        storedTrainerBytes = trainer == null ? 0 : trainer.storedBytes();
        unsavedReplayBytes = trainer == null ? 0 : trainer.recent().unsavedBytes();
    }

    private long unsaved(Whole part) {
        return changed.contains(part) ? sizeOf(part) : 0;
    }

    private long sizeOf(Whole part) {
        if (part == Whole.PARAMETERS) {
            return storedParameterBytes;
        } else if (part == Whole.TRAINING) {
            return storedTrainerBytes;
        }
        return pending == null ? 0 : pending.sizeInBytes();
    }

    private @Nullable Parameters storedParameters() {
        if (!parametersRead) {
            Input in = open(Whole.PARAMETERS);
            parameters = in == null ? null : new Parameters(schema, options, in);
            parametersRead = true;
            measure();
        }
        return parameters;
    }

    private Parameters parameters() {
        Parameters stored = storedParameters();
        parameters = stored == null ? new Parameters(schema, options) : stored;
        return parameters;
    }

    private Trainer trainer() {
        if (trainer == null) {
            Input in = open(Whole.TRAINING);
            trainer = in == null ? new Trainer(parameters()) : new Trainer(parameters(), in, this::replayPage);
            measure();
        }
        return trainer;
    }

    private Pending pending() {
        if (pending == null) {
            Input in = open(Whole.PENDING);
            pending = in == null ? new Pending(schema, options) : new Pending(schema, options, in);
        }
        return pending;
    }

    private @Nullable Input open(Whole part) {
        byte[] bytes = source.read(part.part());
        if (bytes == null) {
            return null;
        }
        Input in = new Input(bytes);
        Header.check(in, schema, options);
        return in;
    }
}
