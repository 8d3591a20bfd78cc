package io.flinkndf.core.internal;

import io.flinkndf.core.LearnerOptions;
import io.flinkndf.core.internal.bytes.Input;
import io.flinkndf.core.internal.bytes.Output;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The classes met so far and how often each occurs. When all places are taken, a newcomer takes the place of the
 * class with the least standing and inherits that standing, as in the space-saving algorithm. So junk labels
 * displace each other, and a class that keeps coming always ends up with a place.
 */
public final class Classes {
    /** A class seen no more often than this may well be junk. */
    public static final int UNPROVEN = 2;

    /** In examples: long enough to span the sightings of a very rare class. */
    private static final double MEMORY = 200_000;

    /** A class is rare under this part of an even share. */
    private static final float RARE = 0.05f;

    // A class is novel under both of these.
    private static final double NOVEL_SIGHTINGS = 30;
    private static final double NOVEL_SHARE = 0.005;

    // In sightings: how many a correction spans, and how many it takes to move it far from 1.
    private static final double CORRECTION_MEMORY = 100;
    private static final double CORRECTION_PRIOR = 10;

    private final LearnerOptions options;
    private List<String> names = List.of();
    private double[] masses = {}; // decayed sums of weights
    private double[] sightings = {}; // decayed counts
    private double[] standings = {}; // the same, with what was inherited
    private double[] observed = {}; // for a rare class, the recent weight of its examples
    private double[] expected = {}; // and the weight that the forest had expected
    private double totalMass;

    Classes(LearnerOptions options) {
        this.options = options;
    }

    Classes(LearnerOptions options, Input in) {
        this.options = options;
        masses = in.getDoubles();
        sightings = in.getDoubles();
        standings = in.getDoubles();
        observed = in.getDoubles();
        expected = in.getDoubles();
        totalMass = in.getDouble();
        String[] stored = new String[masses.length];
        Arrays.setAll(stored, i -> in.getString());
        names = List.of(stored);
    }

    void write(Output out) {
        out.putDoubles(masses)
                .putDoubles(sightings)
                .putDoubles(standings)
                .putDoubles(observed)
                .putDoubles(expected)
                .putDouble(totalMass);
        names.forEach(out::putString);
    }

    public List<String> names() {
        return names;
    }

    public int count() {
        return names.size();
    }

    /** Returns how many classes have recurred, as junk labels do not. */
    public int established() {
        int established = 0;
        for (double count : sightings) {
            established += count > UNPROVEN ? 1 : 0;
        }
        return established;
    }

    /** Returns the long-run share of the examples that a class has. */
    public float frequency(int index) {
        return (float) (masses[index] / totalMass);
    }

    /** Returns a class's part of the examples that the prior adds to each leaf. */
    public float leafPrior(int index) {
        return (float) options.leafPrior() * frequency(index);
    }

    public boolean isRare(int index) {
        return masses[index] * count() < RARE * totalMass;
    }

    /** Returns whether a class is very rare, and has been seen more than once but not often lately. */
    public boolean isNovel(int index) {
        return sightings[index] > 1 && sightings[index] < NOVEL_SIGHTINGS && frequency(index) < NOVEL_SHARE;
    }

    /** Returns the share of the examples that are not of the commonest class. */
    public double minorityShare() {
        double most = 0;
        for (double mass : masses) {
            most = Math.max(most, mass);
        }
        return 1 - most / totalMass;
    }

    /** Notes how much of a rare class a mini-batch held, and how much the forest had expected of it. */
    public void audit(int index, double weightObserved, double weightExpected) {
        double keep = CORRECTION_MEMORY / (CORRECTION_MEMORY + Math.max(weightObserved, weightExpected));
        observed[index] = keep * observed[index] + weightObserved;
        expected[index] = keep * expected[index] + weightExpected;
    }

    /**
     * Returns the factor for a class's probability. A forest fits the few examples of a rare class too closely, and so
     * expects too few new ones.
     */
    double correction(int index) {
        return isRare(index) ? (observed[index] + CORRECTION_PRIOR) / (expected[index] + CORRECTION_PRIOR) : 1;
    }

    /** Returns how often the class that a new one would displace was seen: 0 while there is room. */
    public double sightingsAtStake() {
        return count() < options.maxClasses() ? 0 : sightings[weakest()];
    }

    /** Gives a new class a place, and returns it. */
    public int admit(String name) {
        List<String> changed = new ArrayList<>(names);
        int place = count() < options.maxClasses() ? count() : weakest();
        if (place == count()) {
            changed.add(name);
            masses = Arrays.copyOf(masses, place + 1);
            sightings = Arrays.copyOf(sightings, place + 1);
            standings = Arrays.copyOf(standings, place + 1);
            observed = Arrays.copyOf(observed, place + 1);
            expected = Arrays.copyOf(expected, place + 1);
        } else {
            changed.set(place, name);
            totalMass -= masses[place];
            masses[place] = 0;
            sightings[place] = 0;
            observed[place] = 0;
            expected[place] = 0;
        }
        names = List.copyOf(changed);
        return place;
    }

    public void see(int index, float weight) {
        masses[index] += weight;
        sightings[index]++;
        standings[index]++;
        totalMass += weight;
    }

    public void age(int examples) {
        double keep = MEMORY / (MEMORY + examples);
        for (int i = 0; i < masses.length; i++) {
            masses[i] *= keep;
            sightings[i] *= keep;
            standings[i] *= keep;
        }
        totalMass *= keep;
    }

    @Nullable
    String decide(double[] probabilities) {
        return decide(options, names, probabilities);
    }

    /** Returns the predicted class, or null while fewer than two are known. */
    public static @Nullable String decide(LearnerOptions options, List<String> names, double[] probabilities) {
        if (names.size() < 2) {
            return null;
        }
        String positive = options.positiveClass();
        int best = 0;
        double bestScore = -1;
        for (int i = 0; i < probabilities.length; i++) {
            if (names.get(i).equals(positive)) {
                if (probabilities[i] >= options.threshold()) {
                    return positive;
                }
                continue;
            }
            double score = probabilities[i] * weightOf(options, names.get(i));
            if (score > bestScore) {
                best = i;
                bestScore = score;
            }
        }
        return names.get(best);
    }

    private static double weightOf(LearnerOptions options, String name) {
        return options.classWeights().isEmpty() ? 1 : options.classWeights().getOrDefault(name, 1.0);
    }

    /**
     * Junk inherits standing, and in a long flood would outrank a rare class. So proven classes are safe while the
     * others have two places, which is enough for a newcomer to prove itself. One that the options name goes last.
     */
    private int weakest() {
        boolean shieldProven = count() - established() >= 2;
        int weakest = 0;
        int leastRank = Integer.MAX_VALUE;
        for (int i = 0; i < count(); i++) {
            int rank = (isDeclared(i) ? 2 : 0) + (shieldProven && sightings[i] > UNPROVEN ? 1 : 0);
            if (rank < leastRank || (rank == leastRank && standings[i] < standings[weakest])) {
                weakest = i;
                leastRank = rank;
            }
        }
        return weakest;
    }

    private boolean isDeclared(int index) {
        return names.get(index).equals(options.positiveClass())
                || options.classWeights().containsKey(names.get(index));
    }
}
