package io.flinkndf.flink.internal;

import io.flinkndf.core.ModelFormatException;

/** The version of everything that the operators store. The learners' and monitors' bytes carry their own as well. */
final class StateFormat {
    static final int VERSION = 2;

    private StateFormat() {}

    static void requireKnown(long version) {
        if (version > VERSION) {
            throw new ModelFormatException("the state has format version " + version
                    + ", from a newer release; this one reads up to " + VERSION);
        }
    }
}
