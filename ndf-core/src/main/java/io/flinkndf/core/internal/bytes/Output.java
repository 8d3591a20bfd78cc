package io.flinkndf.core.internal.bytes;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Writes little-endian values, and arrays in bulk, which a DataOutput cannot. {@link Input} reads them. */
public final class Output {
    private static final int MOST_REUSED_BYTES = 1 << 20;
    private static final ThreadLocal<Output> REUSED = ThreadLocal.withInitial(() -> new Output(0));

    private ByteBuffer buffer;

    public Output(long expectedBytes) {
        buffer = allocate(expectedBytes);
    }

    /** Returns what the writer writes, by way of this thread's own buffer unless it is large. Calls must not nest. */
    public static byte[] toBytes(long expectedBytes, Consumer<Output> writer) {
        Output out = expectedBytes > MOST_REUSED_BYTES ? new Output(expectedBytes) : REUSED.get();
        out.buffer.clear();
        writer.accept(out);
        return out.toBytes();
    }

    public Output putInt(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    public Output putLong(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    public Output putDouble(double value) {
        room(Double.BYTES).putDouble(value);
        return this;
    }

    public Output putString(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        putInt(bytes.length).room(bytes.length).put(bytes);
        return this;
    }

    public Output putFloats(float[] values) {
        return putFloats(values, values.length);
    }

    public Output putFloats(float[] values, int count) {
        putInt(count).room(4L * count).asFloatBuffer().put(values, 0, count);
        return skip(4 * count);
    }

    /** Loses nothing, and takes half the room if the lower 16 bits of all values are zero. A negative count says so. */
    public Output putRounded(float[] values) {
        ByteBuffer into = room(Integer.BYTES + 2L * values.length);
        int start = into.position() + Integer.BYTES;
        int allBits = values.length % 2;
        for (int pair = 0; pair < values.length / 2; pair++) {
            int even = Float.floatToRawIntBits(values[2 * pair]);
            int odd = Float.floatToRawIntBits(values[2 * pair + 1]);
            allBits |= even | odd;
            into.putInt(start + Integer.BYTES * pair, even >>> 16 | odd);
        }
        return (short) allBits == 0 ? putInt(-values.length / 2).skip(2 * values.length) : putFloats(values);
    }

    public Output putInts(int[] values, int count) {
        putInt(count).room(4L * count).asIntBuffer().put(values, 0, count);
        return skip(4 * count);
    }

    public Output putDoubles(double[] values) {
        return putDoubles(values, values.length);
    }

    public Output putDoubles(double[] values, int count) {
        putInt(count).room(8L * count).asDoubleBuffer().put(values, 0, count);
        return skip(8 * count);
    }

    public byte[] toBytes() {
        byte[] bytes = new byte[buffer.position()];
        buffer.get(0, bytes);
        return bytes;
    }

    private Output skip(int bytes) {
        buffer.position(buffer.position() + bytes);
        return this;
    }

    private ByteBuffer room(long bytes) {
        if (buffer.remaining() < bytes) {
            buffer = allocate((buffer.position() + bytes) * 5 / 4 + 256).put(buffer.flip());
        }
        return buffer;
    }

    private static ByteBuffer allocate(long bytes) {
        return ByteBuffer.allocate(Math.toIntExact(bytes)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
