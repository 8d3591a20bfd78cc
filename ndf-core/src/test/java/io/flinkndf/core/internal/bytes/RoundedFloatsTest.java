package io.flinkndf.core.internal.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkndf.core.ModelFormatException;
import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class RoundedFloatsTest {
    @Property(tries = 200, seed = "1")
    void everyBitComesBackAndRoundedPairsTakeHalfTheRoom(
            @ForAll @Size(max = 9) short[] uppers, @ForAll boolean rounded) {
        float[] values = new float[uppers.length];
        for (int i = 0; i < values.length; i++) {
            // Without the exponent's top bit there is no NaN, whose bits Java may change.
            values[i] = Float.intBitsToFloat((uppers[i] & ~0x4000) << 16 | (rounded || i > 0 ? 0 : 1));
        }
        byte[] bytes = new Output(0).putRounded(values).putInt(7).toBytes();

        Input in = new Input(bytes);
        assertThat(bitsOf(in.getFloats())).containsExactly(bitsOf(values));
        assertThat(in.getInt()).isEqualTo(7);
        assertThat(bytes).hasSize(8 + values.length * (rounded && values.length % 2 == 0 ? 2 : 4));
    }

    @Test
    void pairsThatAreNotAllThereAreRefused() {
        byte[] whole = new Output(0).putRounded(new float[4]).toBytes();
        byte[] endless = new Output(0).putInt(Integer.MIN_VALUE).toBytes();
        for (byte[] bytes : new byte[][] {Arrays.copyOf(whole, whole.length - 1), endless}) {
            assertThatThrownBy(() -> new Input(bytes).getFloats()).isInstanceOf(ModelFormatException.class);
        }
    }

    private static int[] bitsOf(float[] values) {
        return IntStream.range(0, values.length)
                .map(i -> Float.floatToRawIntBits(values[i]))
                .toArray();
    }
}
