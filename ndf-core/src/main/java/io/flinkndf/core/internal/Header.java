package io.flinkndf.core.internal;

import io.flinkndf.core.Field;
import io.flinkndf.core.FieldType;
import io.flinkndf.core.LearnerOptions;
import io.flinkndf.core.ModelFormatException;
import io.flinkndf.core.NetworkOptions;
import io.flinkndf.core.Schema;
import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import java.util.ArrayList;
import java.util.List;

/** What stored state starts with: its format version, and the features and shape that it was made for. */
public final class Header {
    /** Version 2 adds arrays of 16-bit floats, so its reader also reads version 1. */
    private static final int STATE_VERSION = 2;

    private Header() {}

    public static void write(Output out, Schema schema, LearnerOptions options) {
        writeSchema(out.putInt(STATE_VERSION), schema);
        out.putInt(options.trees())
                .putInt(options.shards())
                .putInt(options.depth())
                .putInt(options.hidden());
        OptionsCodec.writeLayers(out, options);
    }

    /** Reads a header, and refuses one that does not fit with the difference named. */
    public static void check(Input in, Schema schema, LearnerOptions options) {
        requireKnownState(in);
        List<Field> fields = readFields(in);
        LearnerOptions.Builder sizes = options.toBuilder()
                .trees(in.getInt())
                .shards(in.getInt())
                .depth(in.getInt())
                .hidden(in.getInt());
        LearnerOptions stored = OptionsCodec.readLayers(in, sizes).build();
        requireSameShape(fields.equals(schema.fields()) ? schema : Schema.of(fields), stored, schema, options);
    }

    public static void requireKnownState(Input in) {
        requireKnownFormat(in.getInt(), STATE_VERSION);
    }

    public static void requireKnownFormat(int version, int newest) {
        if (version > newest) {
            throw new ModelFormatException("the model has format version " + version
                    + ", from a newer release; this one reads up to " + newest);
        }
        if (version < 1) {
            throw new ModelFormatException("the model was altered: there is no format version " + version);
        }
    }

    public static void requireSameShape(
            Schema storedSchema, LearnerOptions stored, Schema schema, LearnerOptions options) {
        List<String> differences = new ArrayList<>();
        if (!storedSchema.equals(schema)) {
            listAbsent(storedSchema, schema, "was removed", differences);
            listAbsent(schema, storedSchema, "was added", differences);
            if (differences.isEmpty()) {
                differences.add("the features were in the order " + storedSchema);
            }
        }
        compare("trees", stored.trees(), options.trees(), differences);
        compare("shards", stored.shards(), options.shards(), differences);
        compare("depth", stored.depth(), options.depth(), differences);
        compare("hidden", stored.hidden(), options.hidden(), differences);
        compare("the network", shapeOf(stored.network()), shapeOf(options.network()), differences);
        compare("the splits", stored.splits(), options.splits(), differences);
        if (!differences.isEmpty()) {
            throw new ModelFormatException("the stored model does not fit: " + String.join("; ", differences));
        }
    }

    public static void writeSchema(Output out, Schema schema) {
        out.putInt(schema.fields().size());
        for (Field field : schema.fields()) {
            out.putString(field.name()).putString(field.type().name()).putInt(field.length());
        }
    }

    public static Schema readSchema(Input in) {
        return Schema.of(readFields(in));
    }

    private static List<Field> readFields(Input in) {
        return in.getList(() -> new Field(in.getString(), FieldType.valueOf(in.getString()), in.getInt()));
    }

    private static void listAbsent(Schema from, Schema other, String verb, List<String> differences) {
        for (Field field : from.fields()) {
            int index = other.indexOf(field.name());
            if (index < 0 || !other.fields().get(index).equals(field)) {
                differences.add("feature " + field + " " + verb);
            }
        }
    }

    private static void compare(String name, Object stored, Object now, List<String> differences) {
        if (!stored.equals(now)) {
            differences.add(name + " was " + stored + " and is now " + now);
        }
    }

    /** Leaves out the settings that no weight depends on. */
    private static NetworkOptions shapeOf(NetworkOptions network) {
        return network.withCrops(network.crop(), false, 1);
    }
}
