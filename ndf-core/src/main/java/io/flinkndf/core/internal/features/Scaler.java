package io.flinkndf.core.internal.features;

import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import java.util.Arrays;

/** Standardises each column by a centre and a spread, which {@link ScalerFit} keeps current. */
final class Scaler {
    // In spreads: values pass unchanged up to the second, and beyond it approach the first.
    private static final float LIMIT = 16;
    private static final double LINEAR_UP_TO = 4;

    final double[] centres; // NaN until the column has had a value
    final double[] spreads; // 0 until the column has varied

    Scaler(int columns) {
        centres = new double[columns];
        spreads = new double[columns];
        Arrays.fill(centres, Double.NaN);
    }

    Scaler(Input in) {
        centres = in.getDoubles();
        spreads = in.getDoubles();
    }

    void write(Output out) {
        out.putDoubles(centres).putDoubles(spreads);
    }

    /** Returns the value in spreads from the centre, with far values drawn in so that a heavy tail stays readable. */
    float standardise(int column, double value) {
        double distance = value - centres[column];
        double z = distance / spreads[column];
        return Math.abs(z) <= LINEAR_UP_TO ? (float) z : unusual(distance, spreads[column]);
    }

    private static float unusual(double distance, double spread) {
        if (distance == 0 || Double.isNaN(distance)) {
            return 0;
        }
        if (spread == 0) {
            return distance > 0 ? 1 : -1;
        }
        double beyond = Math.abs(distance / spread) - LINEAR_UP_TO;
        double room = LIMIT - LINEAR_UP_TO;
        return (float) Math.copySign(LIMIT - room * room / (room + beyond), distance);
    }
}
