package io.flinkndf.core.internal.bytes;

import io.flinkndf.core.ModelFormatException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads what {@link Output} wrote. A length is checked against the bytes left before anything is allocated. */
public final class Input {
    private final ByteBuffer buffer;

    public Input(byte[] bytes) {
        this(bytes, 0);
    }

    public Input(byte[] bytes, int from) {
        buffer = ByteBuffer.wrap(bytes).position(from).order(ByteOrder.LITTLE_ENDIAN);
    }

    public int getInt() {
        return require(Integer.BYTES).getInt();
    }

    public long getLong() {
        return require(Long.BYTES).getLong();
    }

    public double getDouble() {
        return require(Double.BYTES).getDouble();
    }

    public String getString() {
        byte[] bytes = new byte[getCount(1)];
        buffer.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /** Reads what {@link Output#putFloats} or {@link Output#putRounded} wrote. */
    public float[] getFloats() {
        if (require(Integer.BYTES).getInt(buffer.position()) < 0) {
            return getPairs(-(long) getInt());
        }
        float[] values = new float[getCount(4)];
        buffer.asFloatBuffer().get(values);
        skip(4 * values.length);
        return values;
    }

    public int[] getInts() {
        int[] values = new int[getCount(4)];
        buffer.asIntBuffer().get(values);
        skip(4 * values.length);
        return values;
    }

    public double[] getDoubles() {
        double[] values = new double[getCount(8)];
        buffer.asDoubleBuffer().get(values);
        skip(8 * values.length);
        return values;
    }

    /** Reads a count, and that many items of four bytes or more. */
    public <T> List<T> getList(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        for (int left = getCount(4); left > 0; left--) {
            items.add(item.get());
        }
        return items;
    }

    /** Reads how many items follow, each of at least that many bytes. */
    public int getCount(int bytesEach) {
        int count = getInt();
        require((long) count * bytesEach);
        return count;
    }

    private float[] getPairs(long pairs) {
        int start = require(Integer.BYTES * pairs).position();
        float[] values = new float[2 * (int) pairs];
        for (int pair = 0; pair < values.length / 2; pair++) {
            int both = buffer.getInt(start + Integer.BYTES * pair);
            values[2 * pair] = Float.intBitsToFloat(both << 16);
            values[2 * pair + 1] = Float.intBitsToFloat(both & 0xFFFF_0000);
        }
        skip(2 * values.length);
        return values;
    }

    private void skip(int bytes) {
        buffer.position(buffer.position() + bytes);
    }

    private ByteBuffer require(long bytes) {
        if (bytes < 0 || bytes > buffer.remaining()) {
            throw new ModelFormatException("the stored model is cut short or damaged");
        }
        return buffer;
    }
}
