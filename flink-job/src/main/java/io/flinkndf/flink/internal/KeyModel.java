package io.flinkndf.flink.internal;

import io.flinkndf.core.Learner;
import io.flinkndf.core.metrics.Monitor;
import org.jspecify.annotations.Nullable;

/** One key's live learner and monitor, each read from state when first needed. Its key must be Flink's current key. */
final class KeyModel {
    private static final String METRICS = "METRICS";
    private static final int OWN_BYTES = 640;

    /** A key that changed this often between two saves is busy enough to keep its optimiser in memory. */
    private static final int BUSY_UPDATES = 4;

    final String key;
    final KeyRecord record;

    /** What the cache last counted for this key. */
    long countedBytes;

    long countedUnsavedBytes;

    private final LearnerSettings settings;
    private final KeyStore store;
    private @Nullable Learner learner;
    private @Nullable Monitor monitor;
    private boolean restored;
    private boolean monitorChanged;
    private int updatesSinceSave;

    /** Takes the learner of a new key, or null for a stored one. */
    KeyModel(String key, KeyRecord record, @Nullable Learner learner, LearnerSettings settings, KeyStore store) {
        this.key = key;
        this.record = record;
        this.learner = learner;
        this.settings = settings;
        this.store = store;
    }

    Learner learner() {
        if (learner == null) {
            restored = true;
            learner = Learner.restore(settings.schema(), settings.options(), part -> store.read(record, part));
        }
        return learner;
    }

    Monitor monitor() {
        if (monitor == null) {
            byte[] bytes = store.read(record, METRICS);
            monitor = bytes == null
                    ? Monitor.create(settings.schema(), settings.options())
                    : Monitor.fromBytes(settings.schema(), settings.options(), bytes);
        }
        return monitor;
    }

    Monitor monitorToChange() {
        monitorChanged = true;
        return monitor();
    }

    boolean hasTrained() {
        return updatesSinceSave > 0;
    }

    void countUpdate() {
        updatesSinceSave++;
    }

    long sizeInBytes() {
        return ownBytes()
                + (learner == null ? 0 : learner.sizeInBytes())
                + (monitor == null ? 0 : monitor.sizeInBytes());
    }

    /** Never 0, since any use changes the record. */
    long unsavedBytes() {
        return ownBytes()
                + (learner == null ? 0 : learner.unsavedBytes())
                + (monitorChanged ? monitor().storedBytes() : 0);
    }

    /**
     * Writes what has changed. Unless the key is busy it then keeps only what scoring needs, so that the cache
     * holds several times as many keys.
     */
    void save() {
        if (learner != null) {
            learner.saveChanges((part, bytes) -> store.write(record, part, bytes));
        }
        if (monitorChanged) {
            store.write(record, METRICS, monitor().toBytes());
        }
        store.writeRecord(record);
        if (learner != null && hasTrained() && updatesSinceSave < BUSY_UPDATES) {
            learner.unloadTraining();
            // A new key's learner has no source to read its parts back from.
            learner = restored ? learner : null;
        }
        monitorChanged = false;
        updatesSinceSave = 0;
    }

    private long ownBytes() {
        return OWN_BYTES + 2L * key.length();
    }
}
