package io.flinkndf.benchmarks.pipeline;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Measures several ways to do one thing, in turn, so that a change in the machine's speed meets them all. */
final class Contest {
    /** One way to do it. */
    @FunctionalInterface
    interface Side {
        double measure() throws Exception;
    }

    /** As a share of one core. */
    private static final double JIT_AT_REST = 0.1;

    private final String unit;
    private final Map<String, Side> sides = new LinkedHashMap<>();

    Contest(String unit) {
        this.unit = unit;
    }

    Contest side(String name, Side side) {
        sides.put(name, side);
        return this;
    }

    /** Runs up to that many rounds that do not count, until the JIT has nearly come to rest. */
    Contest warmUp(int most) throws Exception {
        CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
        double busy = 1;
        for (int round = 0; round < most && busy > JIT_AT_REST; round++) {
            long start = System.nanoTime();
            long compiled = jit.getTotalCompilationTime();
            run(1);
            busy = (jit.getTotalCompilationTime() - compiled) * 1e6 / (System.nanoTime() - start);
        }
        return this;
    }

    /** Returns each side's figures by round. Every second round takes the sides backwards. */
    Map<String, double[]> run(int rounds) throws Exception {
        Map<String, double[]> figures = new LinkedHashMap<>();
        sides.keySet().forEach(name -> figures.put(name, new double[rounds]));
        List<Map.Entry<String, Side>> order = new ArrayList<>(sides.entrySet());
        for (int round = 0; round < rounds; round++) {
            for (Map.Entry<String, Side> side : order) {
                Objects.requireNonNull(figures.get(side.getKey()))[round] =
                        side.getValue().measure();
            }
            Collections.reverse(order);
        }
        return figures;
    }

    /** Prints each side's median and range, and the median of its ratios to the first side in the same round. */
    void print(String title, int rounds) throws Exception {
        Map<String, double[]> figures = run(rounds);
        double[] first = figures.values().iterator().next();
        say("%s, in %s:", title, unit);
        figures.forEach((name, own) -> {
            DoubleSummaryStatistics range = Arrays.stream(own).summaryStatistics();
            double[] ratios = new double[rounds];
            Arrays.setAll(ratios, round -> own[round] / first[round]);
            say(
                    "  %-24s %9s  (%s to %s)  ratio %.2f",
                    name, shown(median(own)), shown(range.getMin()), shown(range.getMax()), median(ratios));
        });
    }

    static double median(double[] figures) {
        double[] sorted = Arrays.stream(figures).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would need a dependency
    static void say(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    static String shown(double figure) {
        return String.format(Locale.ROOT, figure < 100 ? "%.1f" : "%,.0f", figure);
    }
}
