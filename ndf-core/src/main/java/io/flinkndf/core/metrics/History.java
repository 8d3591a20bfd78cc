package io.flinkndf.core.metrics;

import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Every labelled event: the recent ones singly, the older ones as sums. An event is summed only as it leaves the
 * ring, so it is handled once, and a key with few events has no sums at all.
 */
final class History {
    private static final int STRIDE = Outcome.INTS;

    private final ClassTable classes;
    private final Outcome scratch = new Outcome();
    private int[] ring = {};
    private @Nullable Tally older;
    private long size;

    History(ClassTable classes) {
        this.classes = classes;
    }

    long size() {
        return size;
    }

    void add(Outcome outcome) {
        int at = position(size);
        if (size >= Monitor.RECENT_EVENTS) {
            if (older == null) {
                older = new Tally();
            }
            older.add(outcomeAt(size - Monitor.RECENT_EVENTS));
        } else if (at == ring.length) {
            ring = Arrays.copyOf(ring, Math.min(STRIDE * Monitor.RECENT_EVENTS, Math.max(4 * STRIDE, 2 * at)));
        }
        outcome.write(ring, at);
        size++;
    }

    void release(int slot) {
        if (older != null) {
            older.release(slot);
        }
    }

    Tally recent() {
        return addRecent(new Tally());
    }

    Tally overall() {
        return addRecent(older == null ? new Tally() : older.copy());
    }

    int sizeInBytes() {
        return 80 + Integer.BYTES * ring.length + (older == null ? 0 : older.sizeInBytes());
    }

    /** A stored count takes half the room, and an event adds at most two. */
    int storedBytes() {
        long sums = older == null ? 0 : Math.min(older.sizeInBytes() / 2, 512 + 8 * (size - Monitor.RECENT_EVENTS));
        return (int) (Integer.BYTES * STRIDE * Math.min(size, Monitor.RECENT_EVENTS) + sums);
    }

    void write(Output out) {
        out.putLong(size).putInts(ring, STRIDE * (int) Math.min(size, Monitor.RECENT_EVENTS));
        if (older != null) {
            older.write(out);
        }
    }

    void read(Input in) {
        size = in.getLong();
        ring = in.getInts();
        if (size > Monitor.RECENT_EVENTS) {
            older = new Tally();
            older.read(in);
        }
    }

    private Tally addRecent(Tally tally) {
        for (long event = Math.max(0, size - Monitor.RECENT_EVENTS); event < size; event++) {
            tally.add(outcomeAt(event));
        }
        return tally;
    }

    private Outcome outcomeAt(long event) {
        scratch.read(ring, position(event));
        scratch.actual = classes.current(scratch.actual, event);
        scratch.predicted = classes.current(scratch.predicted, event);
        return scratch;
    }

    private static int position(long event) {
        return STRIDE * (int) (event % Monitor.RECENT_EVENTS);
    }
}
