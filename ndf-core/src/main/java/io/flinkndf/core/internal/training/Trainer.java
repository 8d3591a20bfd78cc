package io.flinkndf.core.internal.training;

import io.flinkndf.core.LearnerOptions;
import io.flinkndf.core.Schema;
import io.flinkndf.core.internal.Layout;
import io.flinkndf.core.internal.Parameters;
import io.flinkndf.core.internal.SeededRandom;
import io.flinkndf.core.internal.Shape;
import io.flinkndf.core.internal.Workspace;
import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import io.flinkndf.core.internal.features.Embeddings;
import io.flinkndf.core.internal.features.Encoder;
import io.flinkndf.core.internal.features.ScalerFit;
import io.flinkndf.core.internal.forest.LeafStatistics;
import io.flinkndf.core.internal.network.Descent;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The schedule: steps on θ for each mini-batch, and the update of π as each window closes. */
public final class Trainer {
    /** The least share that the latest θ has in the average, for each 32 examples. */
    private static final float AVERAGING = 0.03f;

    /** Early on, the average spans only the last part of the stream: one in this many. */
    private static final float EARLY_AVERAGING = 8;

    /** A step replays half as many examples as its mini-batch has, and at least this many. */
    private static final int LEAST_REPLAY = 16;

    /** A step whose examples' labels lacked less probability than this needs no other after it. */
    private static final float EASY = 0.01f;

    /** The further steps for an example of a class with few sightings, since the next may be long in coming. */
    private static final int NOVELTY_STEPS = 4;

    private static final int EASING_EXAMPLES = 4096;

    // Steps shrink, down to a floor, once fewer examples than this share are outside the commonest class.
    private static final double SCARCE = 0.05;
    private static final double LEAST_PLENTY = 0.3;

    private final Parameters model;
    private final LearnerOptions options;
    private final SeededRandom random;
    private final Intake intake;
    private final LeafStatistics statistics;
    private final Descent descent;
    private final Stepper stepper;
    private final Replay replay;
    private final Pace pace;
    private final @Nullable Average average; // none unless the learner is adaptive
    private final long inherited; // the examples that a warm start had learned
    private int inWindow;

    public Trainer(Parameters model) {
        this.model = model;
        options = model.options;
        random = new SeededRandom(SeededRandom.mix(options.seed() + model.version + 1));
        inherited = model.examplesLearned;
        intake = new Intake(model);
        statistics = new LeafStatistics(model.shape, model.forest, options.leafHalfLife());
        descent = new Descent(options, model.encoder.fixedInputs());
        stepper = new Stepper(model, statistics, descent);
        replay = new Replay(model.schema.width(), options.replayRows());
        pace = new Pace();
        average = options.adaptive() ? new Average(model.theta) : null;
    }

    public Trainer(Parameters model, Input in, IntFunction<Input> replayPages) {
        this.model = model;
        options = model.options;
        random = new SeededRandom(in.getLong());
        inWindow = in.getInt();
        inherited = in.getLong();
        intake = new Intake(model, in);
        statistics = new LeafStatistics(model.shape, in);
        descent = new Descent(options, model.encoder.fixedInputs(), in);
        stepper = new Stepper(model, statistics, descent);
        replay = new Replay(model.schema.width(), options.replayRows(), in, replayPages);
        pace = new Pace(in);
        boolean stored = in.getInt() == 1 && options.adaptive();
        average = stored ? new Average(in) : options.adaptive() ? new Average(model.theta) : null;
    }

    public void write(Output out) {
        intake.write(out.putLong(random.state()).putInt(inWindow).putLong(inherited));
        statistics.write(out);
        descent.write(out);
        replay.write(out);
        pace.write(out);
        out.putInt(options.adaptive() ? 1 : 0);
        if (average != null) {
            average.write(out);
        }
    }

    /** Returns the most heap that a model and its trainer take, with that many classes. */
    public static long estimateBytes(Schema schema, LearnerOptions options, int classes) {
        int inputs = Encoder.mostInputs(schema, options.network());
        Layout layout = Layout.of(schema, options, inputs, Shape.of(options, Long.MAX_VALUE, options.maxClasses()), 0);
        Shape shape = layout.shape();
        long ofNetwork = options.network().isDense()
                ? (long) shape.hidden() * inputs
                : Arrays.stream(layout.network().initialWeights(0))
                        .mapToLong(array -> array.length)
                        .sum();
        long theta = 4 * (ofNetwork + layout.routing().weights());
        boolean categories = new Embeddings(schema, shape.hidden()).fields().length > 0;
        return (options.adaptive() ? 4 : 3) * theta
                + 12L * classes * shape.leafSlots()
                + (categories ? (4L * shape.hidden() + 32) * options.maxCategories() : 0)
                + (options.adaptive() ? Replay.mostBytes(schema.width(), options.replayRows(), classes) : 0)
                + ScalerFit.sizeInBytes(schema.width())
                + 8L * options.batchSize() * schema.width();
    }

    public long sizeInBytes() {
        return smallBytes() + descent.sizeInBytes() + (average == null ? 0 : average.theta.sizeInBytes());
    }

    /** Returns about how much {@link #write} writes. */
    public long storedBytes() {
        return smallBytes() + descent.storedBytes() + (average == null ? 0 : average.storedBytes());
    }

    /** Returns the examples that are stored apart from what {@link #write} writes and {@link #sizeInBytes} counts. */
    public RecentExamples recent() {
        return replay.recent;
    }

    public void learn(Pending pending) {
        Scratch scratch = Scratch.get();
        intake.take(pending, statistics, replay, random, scratch);
        Examples batch = scratch.batch;
        grow();
        if (average != null) {
            learnAdaptively(average, batch, scratch);
        } else {
            stepper.step(model.theta, batch, batch.size(), (float) rate(), Workspace.ALL_TREES, scratch);
            countIntoWindow(batch.size());
        }
        model.examplesLearned += batch.size();
        model.version++;
        informExplainer(batch, scratch);
    }

    /** Returns whether the window held any example. */
    public boolean closeWindow() {
        if (inWindow == 0) {
            return false;
        }
        updateLeaves();
        model.version++;
        return true;
    }

    private long smallBytes() {
        return 512 + ScalerFit.sizeInBytes(model.schema.width()) + statistics.sizeInBytes() + replay.sizeInBytes();
    }

    private void grow() {
        if (!options.network().isDense()) {
            return;
        }
        Shape shape = model.shape;
        model.theta.addInputs(model.encoder.inputs(), shape.hidden());
        if (average != null) {
            average.theta.addInputs(model.encoder.inputs(), shape.hidden());
        }
        Shape due = shape.grown(options, model.examplesLearned, model.classes.established());
        if (due.hidden() > shape.hidden() || due.depth() > shape.depth()) {
            long seed = random.nextLong();
            model.grow(due, seed);
            statistics.grow(model.shape);
            descent.restart();
            if (average != null) {
                average.theta.pad(shape, due);
            }
        }
    }

    private void learnAdaptively(Average average, Examples batch, Scratch scratch) {
        int rows = batch.size();
        scratch.averaged = Workspace.atLeast(scratch.averaged, rows);
        stepper.auditRareClasses(batch);
        average.part(model.theta, pace.trust());
        stepper.score(average.theta, batch, scratch.averaged);
        int steps = (int) (pace.steps() + random.nextFloat());
        stepWithReplay(batch, rows, scratch);
        pace.observe(scratch.latest, scratch.averaged, batch.weights, rows);
        // Further steps do better against leaves that already know this mini-batch.
        countIntoWindow(rows);
        for (int step = 1; step < steps && shortfall(scratch) > EASY; step++) {
            stepWithReplay(batch, 0, scratch);
        }
        if (options.replayRows() > 0) {
            replay.remember(batch, model.classes);
        }
        for (int step = 0; step < NOVELTY_STEPS && plenty() < 1 && hasNovelty(batch); step++) {
            stepWithReplay(batch, 0, scratch);
        }
        float early = EARLY_AVERAGING * rows / (model.examplesLearned + EARLY_AVERAGING * rows);
        average.blend(model.theta, Math.min(1, Math.max(AVERAGING * plenty() * rows / 32, early)), pace.trust());
    }

    private boolean hasNovelty(Examples batch) {
        for (int row = 0; row < batch.size(); row++) {
            if (model.classes.isNovel(batch.labels[row])) {
                return true;
            }
        }
        return false;
    }

    private void stepWithReplay(Examples batch, int fresh, Scratch scratch) {
        Examples examples = scratch.step;
        examples.reset(model.schema.width(), Integer.MAX_VALUE);
        for (int row = 0; row < batch.size(); row++) {
            examples.add(batch, row, 1);
        }
        // Whole register tiles of four rows.
        int total = (batch.size() + Math.max(LEAST_REPLAY, batch.size() / 2) + 2) & ~3;
        // On a stream that moves fast among several classes, old examples of absent ones only tie up leaves.
        boolean withRare = pace.isCalm() || plenty() < 1;
        if (options.replayRows() > 0) {
            replay.draw(total - batch.size(), pace.horizon(), withRare, model.classes, random, examples);
        }
        stepper.step(
                model.theta, examples, fresh, (float) (rate() * pace.rate()) * plenty(), Workspace.ALL_TREES, scratch);
    }

    /** After a warm start the rate rises from near zero: full steps with no moments and no replay would undo much. */
    private double rate() {
        double learnedHere = (double) model.examplesLearned - inherited + options.batchSize();
        return options.learningRate() * Math.min(1, learnedHere / Math.min(inherited, EASING_EXAMPLES));
    }

    /** Returns 1, or less where nearly all examples are of one class, since each then says little. */
    private float plenty() {
        return (float) Math.max(LEAST_PLENTY, Math.min(1, Math.sqrt(model.classes.minorityShare() / SCARCE)));
    }

    /** Returns how much probability the last step's examples lacked for their labels, on average. */
    private static float shortfall(Scratch scratch) {
        float sum = 0;
        for (int row = 0; row < scratch.step.size(); row++) {
            sum += scratch.step.weights[row] * (1 - scratch.latest[row]);
        }
        return sum / scratch.step.size();
    }

    private void countIntoWindow(int examples) {
        inWindow = (int) Math.min((long) inWindow + examples, Integer.MAX_VALUE);
        if (options.leafWindow() > 0 && inWindow >= options.leafWindow()) {
            updateLeaves();
        }
    }

    private void updateLeaves() {
        Scratch scratch = Scratch.get();
        scratch.priors = Workspace.atLeast(scratch.priors, model.classes.count());
        for (int c = 0; c < model.classes.count(); c++) {
            scratch.priors[c] = model.classes.leafPrior(c);
        }
        statistics.update(
                model.forest, options.leafHalfLife() * (options.adaptive() ? pace.leafMemory() : 1), scratch.priors);
        inWindow = 0;
    }

    /** Samples densely while the model is young, and then at a cost of about a hundredth of the training. */
    private void informExplainer(Examples batch, Scratch scratch) {
        int fields = model.schema.fields().size();
        scratch.effects = scratch.effects.length == fields ? scratch.effects : new double[fields];
        int samples = model.version <= 32 ? Math.min(4, batch.size()) : 1;
        for (int i = 0; i < samples; i++) {
            int row = random.nextInt(batch.size());
            model.explainer.observe(batch.values, row);
            if (model.version <= 128 || random.nextInt(4) == 0) {
                model.explainer.weigh(batch.values, row, batch.labels[row], scratch.effects);
            }
        }
    }
}
