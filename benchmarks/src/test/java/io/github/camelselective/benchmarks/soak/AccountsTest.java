package io.github.camelselective.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AccountsTest {
    private static final int MESSAGES = 10_000;
    private static final int HEALTHY = first(order -> order.destination() == Place.TW);
    private static final int POISON = first(Order::poison);
    private static final int ORPHAN = first(order -> order.destination() == Place.UNCLAIMED);

    private final Accounts accounts = new Accounts(MESSAGES + 1);

    private static int first(Predicate<Order> test) {
        return IntStream.range(0, MESSAGES)
                .filter(id -> test.test(Order.of(id)))
                .findFirst()
                .orElseThrow();
    }

    @BeforeEach
    void send() {
        accounts.sending(0, MESSAGES);
    }

    private void deliverAllBut(Integer... missing) {
        IntStream.range(0, MESSAGES)
                .filter(id -> !List.of(missing).contains(id))
                .forEach(id -> {
                    Place place = Order.of(id).destination();
                    if (place.isRoute()) {
                        accounts.ran(id, place);
                    } else {
                        accounts.parked(id, place);
                    }
                });
    }

    @Test
    void balancesWhenEachMessageIsInItsPlace() {
        deliverAllBut();

        Accounts.Totals totals = accounts.totals();
        assertThat(accounts.findings()).isEmpty();
        assertThat(accounts.backlog()).isZero();
        assertThat(totals.processed() + totals.unclaimed() + totals.failed()).isEqualTo(MESSAGES);
        assertThat(totals.duplicates()).isZero();
    }

    @Test
    void aMessageThatNeverArrivesIsLostHoweverManyOthersComeTwice() {
        deliverAllBut(HEALTHY);
        deliverAllBut(HEALTHY);

        assertThat(accounts.totals().lost()).isEqualTo(1);
        assertThat(accounts.findings()).containsExactly("1 messages were lost, such as [" + HEALTHY + "]");
    }

    @Test
    void aFailingMessageIsLostUnlessItIsParked() {
        deliverAllBut(POISON);
        accounts.ran(POISON, Order.of(POISON).owner());

        assertThat(accounts.findings()).containsExactly("1 messages were lost, such as [" + POISON + "]");
    }

    @Test
    void aCopyInAWrongPlaceIsAFindingAlthoughTheMessageHasArrived() {
        deliverAllBut();
        accounts.ran(ORPHAN, Place.JP);
        accounts.parked(HEALTHY, Place.FAILED);
        accounts.parked(POISON, Place.UNCLAIMED);

        assertThat(accounts.findings()).singleElement().asString().startsWith("3 messages reached a wrong place");
    }

    @Test
    void handlingIsBounded() {
        deliverAllBut();
        Place owner = Order.of(POISON).owner();
        IntStream.range(0, Accounts.MOST_RUNS).forEach(run -> accounts.ran(POISON, owner));
        assertThat(accounts.findings()).isEmpty();

        accounts.ran(POISON, owner);
        IntStream.range(0, Accounts.MOST_RUNS).forEach(copy -> accounts.parked(ORPHAN, Place.UNCLAIMED));

        assertThat(accounts.totals().mostRuns()).isEqualTo(31);
        assertThat(accounts.findings())
                .containsExactly(
                        "1 messages were handled more than 30 times, such as [" + POISON + "]",
                        "1 messages arrived more than 30 times, such as [" + ORPHAN + "]");
    }

    @Test
    void theProducersDuplicatesAreToldApart() {
        accounts.sending(HEALTHY, HEALTHY + 1);
        deliverAllBut();
        accounts.ran(HEALTHY, Place.TW);
        accounts.parked(ORPHAN, Place.UNCLAIMED);

        Accounts.Totals totals = accounts.totals();
        assertThat(totals.resent()).isEqualTo(1);
        assertThat(totals.duplicates()).isEqualTo(2);
        assertThat(totals.ownDuplicates()).isEqualTo(1);
        assertThat(accounts.findings()).isEmpty();
    }

    @Test
    void aDamagedOrUnsentMessageIsAFinding() {
        deliverAllBut();
        accounts.ran(Order.intactId(HEALTHY, "another body"), Place.TW);
        accounts.parked(MESSAGES, Place.FAILED);

        assertThat(accounts.findings()).containsExactly("2 messages arrived damaged, or were never sent");
    }

    @Test
    void steadyGrowthIsAFindingButWarmingUpAndASpikeAreNot() {
        assertThat(Sample.growth(samples(i -> i < 12 ? i : 12))).isEmpty();
        assertThat(Sample.growth(samples(i -> i == 51 ? 1_000 : 0))).isEmpty();
        assertThat(Sample.growth(samples(i -> i)))
                .containsExactly(
                        "The heap in KiB of steady grew from 13300 to 15900",
                        "The threads of steady grew from 53 to 79",
                        "The open files of steady grew from 213 to 239");
    }

    private static List<Sample> samples(IntUnaryOperator leaked) {
        return IntStream.range(0, 52)
                .map(leaked)
                .mapToObj(count -> new Sample("steady", 1, 0, 0, 12_000 + 100L * count, 40L + count, 200L + count, 0))
                .toList();
    }
}
