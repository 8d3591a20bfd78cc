package io.flinkndf.core;

import io.flinkndf.core.internal.Header;
import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;

/** A few bytes that say which features and shape stored learners have, so that none need be read to find out. */
public final class ModelShape {
    private ModelShape() {}

    public static byte[] toBytes(Schema schema, LearnerOptions options) {
        Output out = new Output(256);
        Header.write(out, schema, options);
        return out.toBytes();
    }

    /**
     * Checks that learners of the stored shape can go on under this schema and these options.
     *
     * @throws ModelFormatException naming each difference
     */
    public static void requireFits(byte[] shape, Schema schema, LearnerOptions options) {
        Header.check(new Input(shape), schema, options);
    }

    public static Schema schemaOf(byte[] shape) {
        Input in = new Input(shape);
        Header.requireKnownState(in);
        return Header.readSchema(in);
    }
}
