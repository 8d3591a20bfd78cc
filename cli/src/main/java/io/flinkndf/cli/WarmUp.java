package io.flinkndf.cli;

import io.flinkndf.core.Field;
import io.flinkndf.core.Learner;
import io.flinkndf.core.LearnerOptions;
import io.flinkndf.core.Row;
import io.flinkndf.core.Schema;
import java.util.Set;

/**
 * Vector code runs hundreds of times slower until the JIT has compiled it. A throwaway learner gets that done on
 * another core, while the command is still parsing its flags and sampling its file.
 */
final class WarmUp {
    private static final Set<String> COMMANDS = Set.of("evaluate", "fit", "predict", "demo", "run");
    private static final int EXAMPLES = 1024;

    /** Two classes and then this many take the model through the sizes that have kernels of their own. */
    private static final int CLASSES = 8;

    private WarmUp() {}

    static void startFor(String... args) {
        if (args.length > 0
                && COMMANDS.contains(args[0])
                && Runtime.getRuntime().availableProcessors() > 1) {
            Thread thread = new Thread(WarmUp::learn, "ndf-warm-up");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void learn() {
        Schema schema = Schema.of(Field.number("x"), Field.category("c"));
        Learner learner = Learner.create(schema, LearnerOptions.defaults());
        for (int i = 0; i < EXAMPLES; i++) {
            Row row = schema.row().set(0, i % 13).set(1, i % 7);
            learner.predict(row);
            learner.learn(row, "class " + i % (i < EXAMPLES / 4 ? 2 : CLASSES));
        }
    }
}
