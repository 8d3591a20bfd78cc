package io.flinkndf.core.internal.features;

import io.flinkndf.core.Field;
import io.flinkndf.core.FieldType;
import io.flinkndf.core.NetworkOptions;
import io.flinkndf.core.Schema;
import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Turns a row's numbers and times into the network's dense inputs. Input 0 is a constant for the bias, and each
 * field's standardised values follow. More are appended as the data calls for them: waves once a number has shown
 * three values, and a flag once a field has been missing. So indicator columns and complete data cost nothing extra.
 * A network that is not dense gets the standardised values alone.
 */
public final class Encoder {
    /** Past this many numbers, waves would cost more than the rest of the model. */
    private static final int MOST_COLUMNS_WITH_WAVES = 128;

    private final Schema schema;
    private final Field[] fields;
    private final int[] scaledColumns;
    private final boolean plain;
    private final boolean image;
    private final Scaler scaler;
    private final int[] wavesAt; // by column: 0 for none yet, -1 for never
    private final int[] missingAt; // by field: 0 for none yet
    private final InputPlan plan = new InputPlan();
    private int inputs;

    public Encoder(Schema schema, NetworkOptions network) {
        this(
                schema,
                network,
                new Scaler(schema.width()),
                new int[schema.width()],
                new int[schema.fields().size()],
                1);
        inputs = fixedInputs();
        if (image) {
            requireImage(network.image());
        }
        int numbers = Arrays.stream(fields)
                .filter(Encoder::isNumber)
                .mapToInt(Encoder::inputsOf)
                .sum();
        for (int f = 0; f < fields.length; f++) {
            if (!isNumber(fields[f]) || numbers > MOST_COLUMNS_WITH_WAVES || plain || image) {
                Arrays.fill(wavesAt, schema.offsetOf(f), schema.offsetOf(f + 1), -1);
            }
        }
    }

    public Encoder(Schema schema, NetworkOptions network, Input in) {
        this(schema, network, new Scaler(in), in.getInts(), in.getInts(), in.getInt());
    }

    private Encoder(Schema schema, NetworkOptions network, Scaler scaler, int[] wavesAt, int[] missingAt, int inputs) {
        this.schema = schema;
        this.fields = schema.fields().toArray(Field[]::new);
        this.plain = !network.isDense();
        this.image = !network.image().isEmpty();
        this.scaler = scaler;
        this.wavesAt = wavesAt;
        this.missingAt = missingAt;
        this.inputs = inputs;
        this.scaledColumns = IntStream.range(0, fields.length)
                .filter(f -> isNumber(fields[f]) || fields[f].type() == FieldType.VECTOR)
                .flatMap(f -> IntStream.range(schema.offsetOf(f), schema.offsetOf(f + 1)))
                .limit(image ? 1 : Long.MAX_VALUE)
                .toArray();
        int input = firstInput();
        for (int f = 0; f < fields.length; f++) {
            addToPlan(f, input);
            input += inputsOf(fields[f]);
        }
    }

    public void write(Output out) {
        scaler.write(out);
        out.putInts(wavesAt, wavesAt.length)
                .putInts(missingAt, missingAt.length)
                .putInt(inputs);
    }

    /** Returns the most inputs that an encoder of the schema can grow to. */
    public static int mostInputs(Schema schema, NetworkOptions network) {
        Encoder encoder = new Encoder(schema, network);
        Arrays.stream(encoder.scaledColumns).forEach(encoder::addWaves);
        encoder.noteMissing(schema.row().values(), 0);
        return encoder.inputs;
    }

    /** Returns how many inputs come before the appended ones. */
    public int fixedInputs() {
        return firstInput() + Arrays.stream(fields).mapToInt(Encoder::inputsOf).sum();
    }

    public int inputs() {
        return inputs;
    }

    /** Writes {@link #inputs()} floats for the row at {@code values[at]}. */
    public void encode(double[] values, int at, float[] x, int xAt) {
        Arrays.fill(x, xAt, xAt + inputs, 0);
        x[xAt] = 1;
        plan.encode(scaler, image, values, at, x, xAt);
    }

    /** Appends a flag for each field that is missing for the first time in the row at {@code values[at]}. */
    public void noteMissing(double[] values, int at) {
        for (int f = 0; !plain && f < fields.length; f++) {
            if (Double.isNaN(values[at + schema.offsetOf(f)])
                    && missingAt[f] == 0
                    && fields[f].type() != FieldType.CATEGORY) {
                missingAt[f] = inputs++;
                plan.addMissingFlag(schema.offsetOf(f), missingAt[f]);
            }
        }
    }

    /** Adds each input's value in {@code byInput} to its field's in {@code byField}. */
    public void sumByField(float[] byInput, double[] byField) {
        int next = firstInput();
        for (int f = 0; f < fields.length; f++) {
            byField[f] += sum(byInput, next, inputsOf(fields[f])) + sumAppended(byInput, missingAt[f], 1);
            next += inputsOf(fields[f]);
            for (int column = schema.offsetOf(f); column < schema.offsetOf(f + 1); column++) {
                byField[f] += sumAppended(byInput, wavesAt[column], Waves.COUNT);
            }
        }
    }

    void addWaves(int column) {
        if (wavesAt[column] == 0) {
            wavesAt[column] = inputs;
            plan.addWaves(column, inputs);
            inputs += Waves.COUNT;
        }
    }

    Schema schema() {
        return schema;
    }

    Scaler scaler() {
        return scaler;
    }

    int[] scaledColumns() {
        return scaledColumns;
    }

    boolean isImage() {
        return image;
    }

    private void addToPlan(int f, int input) {
        Field field = fields[f];
        int first = schema.offsetOf(f);
        if (field.type() == FieldType.TIME) {
            plan.addTime(first, input);
        } else if (field.type() != FieldType.CATEGORY) {
            // A long vector as a whole weighs as much as sixteen numbers.
            float gain = field.length() > 16 && !plain ? 4 / (float) Math.sqrt(field.length()) : 1;
            plan.addScaled(first, input, inputsOf(field), gain);
        }
        for (int column = first; column < schema.offsetOf(f + 1); column++) {
            if (wavesAt[column] > 0) {
                plan.addWaves(column, wavesAt[column]);
            }
        }
        if (missingAt[f] > 0) {
            plan.addMissingFlag(first, missingAt[f]);
        }
    }

    private int firstInput() {
        return plain ? 0 : 1;
    }

    private void requireImage(List<Integer> sides) {
        int pixels = sides.get(0) * sides.get(1) * sides.get(2);
        if (!Arrays.stream(fields)
                .allMatch(field -> field.type() == FieldType.NUMBER || field.type() == FieldType.VECTOR)) {
            throw new IllegalArgumentException("an image's features must all be numbers or vectors");
        }
        if (pixels != schema.width()) {
            throw new IllegalArgumentException(
                    "an image of " + sides + " has " + pixels + " values, but the features have " + schema.width());
        }
    }

    private static double sumAppended(float[] values, int from, int count) {
        return from > 0 ? sum(values, from, count) : 0;
    }

    private static double sum(float[] values, int from, int count) {
        double sum = 0;
        for (int i = from; i < from + count; i++) {
            sum += values[i];
        }
        return sum;
    }

    private static boolean isNumber(Field field) {
        return field.type() == FieldType.NUMBER || field.type() == FieldType.TREND;
    }

    private static int inputsOf(Field field) {
        return switch (field.type()) {
            case NUMBER, VECTOR -> field.length();
            case TREND -> 2;
            case TIME -> 2 * Waves.COUNT;
            case CATEGORY -> 0;
        };
    }
}
