package io.github.camelselective.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.guard.Referee.End;
import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Runs {@link Recovery} through random {@link Scenario scenarios}. The {@link Referee} holds the promises, and its {@link
 * End} says exactly when a healthy message may stay parked. {@code -Dselective.seeds=1000000} makes it a long run, and
 * {@code -Dselective.seed} sets the first seed.
 */
class RecoverySimulationTest {
    private static final long FIRST_SEED = Long.getLong("selective.seed", 1);
    private static final int SEEDS = Integer.getInteger("selective.seeds", 4_000);

    private static Map<End, Integer> simulate(OnFailure onFailure, int seeds) {
        Map<End, Integer> ends = new EnumMap<>(End.class);
        for (long seed = FIRST_SEED; seed < FIRST_SEED + seeds; seed++) {
            Scenario scenario = new Scenario(seed, onFailure);
            try {
                Referee referee = new Referee(scenario);
                Simulation simulation = new Simulation(scenario, referee);
                simulation.run();
                referee.close(simulation.parked).forEach((end, count) -> ends.merge(end, count, Integer::sum));
            } catch (AssertionError broken) {
                throw new AssertionError("Seed " + seed + ": " + broken.getMessage() + ". " + scenario, broken);
            }
        }
        System.out.printf("onFailure=%s, %d seeds: %s%n", onFailure, seeds, ends);
        return ends;
    }

    @Test
    void parkLosesNothingKeepsOrderAndReplaysWhatAnOutageSetAside() {
        assertThat(simulate(OnFailure.PARK, SEEDS)).containsKeys(End.PROCESSED, End.POISON, End.BLIP, End.OVERTAKEN);
    }

    @Test
    void holdProcessesEveryMessageInOrder() {
        assertThat(simulate(OnFailure.HOLD, SEEDS / 8)).containsOnlyKeys(End.PROCESSED);
    }

    @Test
    void dropGivesUpOnlyWhatHasUsedUpItsAttempts() {
        assertThat(simulate(OnFailure.DROP, SEEDS / 8)).containsOnlyKeys(End.PROCESSED, End.DROPPED);
    }
}
