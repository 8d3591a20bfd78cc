package io.flinkndf.core.internal;

import io.flinkndf.core.LearnerOptions;
import io.flinkndf.core.Prediction;
import io.flinkndf.core.Row;
import io.flinkndf.core.Schema;
import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import io.flinkndf.core.internal.features.Embeddings;
import io.flinkndf.core.internal.features.Encoder;
import io.flinkndf.core.internal.forest.Forest;
import io.flinkndf.core.internal.forest.Routing;
import io.flinkndf.core.internal.network.Theta;
import io.flinkndf.core.network.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** All that scoring needs, in the order of the data: encoder, embeddings, network, routing, forest, classes. */
public final class Parameters {
    public final Schema schema;
    public final LearnerOptions options;
    private final long layoutSeed; // kept, so that a changed seed does not give the trees other inputs
    public Shape shape;
    public final Encoder encoder;
    public final Embeddings embeddings;
    public Network network;
    public Routing routing;
    public final Theta theta;
    public final Forest forest;
    public final Classes classes;
    public final Explainer explainer;
    public long version;
    public long examplesLearned;

    public Parameters(Schema schema, LearnerOptions options) {
        this(schema, options, Shape.of(options, 0, 0));
    }

    public Parameters(Schema schema, LearnerOptions options, Shape start) {
        this.schema = schema;
        this.options = options;
        encoder = new Encoder(schema, options.network());
        layoutSeed = options.seed();
        Layout layout = Layout.of(schema, options, encoder.inputs(), start, layoutSeed);
        shape = layout.shape();
        network = layout.network();
        routing = layout.routing();
        embeddings = new Embeddings(schema, shape.hidden());
        theta = layout.initialTheta(options);
        forest = new Forest(shape);
        classes = new Classes(options);
        explainer = new Explainer(this);
    }

    public Parameters(Schema schema, LearnerOptions options, Input in) {
        this.schema = schema;
        this.options = options;
        shape = new Shape(in.getInt(), options.trees(), in.getInt());
        layoutSeed = in.getLong();
        encoder = new Encoder(schema, options.network(), in);
        Layout layout = Layout.of(schema, options, encoder.inputs(), shape, layoutSeed);
        network = layout.network();
        routing = layout.routing();
        embeddings = new Embeddings(schema, shape.hidden(), in);
        theta = new Theta(in);
        forest = new Forest(shape, in);
        classes = new Classes(options, in);
        explainer = new Explainer(this, in);
        version = in.getLong();
        examplesLearned = in.getLong();
    }

    public void write(Output out) {
        encoder.write(out.putInt(shape.hidden()).putInt(shape.depth()).putLong(layoutSeed));
        embeddings.write(out);
        theta.write(out);
        forest.write(out);
        classes.write(out);
        explainer.write(out);
        out.putLong(version).putLong(examplesLearned);
    }

    public Parameters copy(LearnerOptions newOptions) {
        Output out = new Output(storedBytes());
        write(out);
        return new Parameters(schema, newOptions, new Input(out.toBytes()));
    }

    public long sizeInBytes() {
        long compactWeights = routing.rowLength() == 0 ? 2 * routing.weights() : 0;
        return storedBytes() + compactWeights;
    }

    /** Returns about how much {@link #write} writes. */
    public long storedBytes() {
        long small = 512 + 48L * schema.width() + 128L * classes.count();
        return small + embeddings.sizeInBytes() + theta.sizeInBytes() + forest.sizeInBytes() + explainer.sizeInBytes();
    }

    /** Takes on a larger shape, leaving every prediction nearly as it was. */
    public void grow(Shape larger, long seed) {
        explainer.widen(larger.hidden());
        embeddings.widen(larger.hidden());
        theta.grow(shape, larger, options.splits().scale(), seed);
        forest.grow(larger);
        shape = larger;
        Layout layout = Layout.of(schema, options, encoder.inputs(), larger, layoutSeed);
        network = layout.network();
        routing = layout.routing();
    }

    /** Returns the most rows that a pass should be given. */
    public int block() {
        return Math.min(routing.block(), network.mostRows());
    }

    /** Returns a workspace with rows of values[row][width], ready for {@link Network#forward}. */
    public Workspace encode(double[] values, int firstRow, int rows) {
        Workspace work = workspace(rows);
        for (int row = 0; row < rows; row++) {
            encode(values, (firstRow + row) * schema.width(), work, row);
        }
        return work;
    }

    public Prediction predict(double[] row) {
        return prediction(meanOfViews(encode(row, 0, 1)), 0);
    }

    /** Gives each row the prediction that it would get alone, at less cost. */
    public List<Prediction> predict(List<Row> rows) {
        List<Prediction> predictions = new ArrayList<>(rows.size());
        int block = network.isExactInBlocks() ? block() : 1;
        for (int first = 0; first < rows.size(); first += block) {
            Workspace work = workspace(Math.min(block, rows.size() - first));
            for (int row = 0; row < work.rows; row++) {
                encode(rows.get(first + row).values(), 0, work, row);
            }
            float[] byClass = meanOfViews(work);
            for (int row = 0; row < work.rows; row++) {
                predictions.add(prediction(byClass, row));
            }
        }
        return predictions;
    }

    /** Returns the forest's P[y|x] for encoded rows, as [row][class] in a buffer of the workspace. */
    public float[] probabilities(Theta weights, Workspace work) {
        float[] byClass = work.secondSpare(work.rows * forest.classes());
        network.forward(weights.arrays, work);
        routing.probabilities(weights, forest, work, byClass);
        return byClass;
    }

    Workspace workspace(int rows) {
        Workspace work = Workspace.of(rows, encoder.inputs(), shape.hidden());
        Arrays.fill(work.features, 0, rows * shape.hidden(), 0);
        return work;
    }

    void encode(double[] values, int at, Workspace work, int row) {
        encoder.encode(values, at, work.inputs, row * work.inputWidth);
        embeddings.addTo(values, at, work.features, row * work.featureWidth);
    }

    private float[] meanOfViews(Workspace work) {
        int views = network.views();
        if (views == 1) {
            return probabilities(theta, work);
        }
        float[] mean = new float[work.rows * forest.classes()];
        for (work.view = 0; work.view < views; work.view++) {
            float[] byClass = probabilities(theta, work);
            for (int i = 0; i < mean.length; i++) {
                mean[i] += byClass[i] / views;
            }
        }
        return mean;
    }

    private Prediction prediction(float[] byClass, int row) {
        double[] probabilities = new double[classes.count()];
        double total = 0;
        for (int c = 0; c < probabilities.length; c++) {
            probabilities[c] = byClass[row * probabilities.length + c] * classes.correction(c);
            total += probabilities[c];
        }
        for (int c = 0; c < probabilities.length; c++) {
            probabilities[c] /= total;
        }
        return new Prediction(classes.decide(probabilities), classes.names(), probabilities, version, examplesLearned);
    }
}
