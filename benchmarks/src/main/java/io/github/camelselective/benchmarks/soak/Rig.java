package io.github.camelselective.benchmarks.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The broker, the proxies in front of it and the consumers, and what can be done to them. */
final class Rig implements AutoCloseable {
    /** The consumer that is never halted. */
    static final String STEADY = "steady";

    enum Fault {
        HALT,
        CUT,
        CRASH,
        OUTAGE
    }

    private static final List<Fault> ROUND =
            List.of(Fault.HALT, Fault.CUT, Fault.CRASH, Fault.OUTAGE, Fault.HALT, Fault.CUT);
    private static final long DEAF_MILLIS = 200;
    private static final long OUTAGE_SECONDS = 10;

    private final long startNanos = System.nanoTime();
    private final Broker broker;
    private final Path csv;
    private final List<CuttingProxy> proxies = new ArrayList<>();
    private final List<ConsumerJvm> consumers;
    private final List<Sample> samples = new CopyOnWriteArrayList<>();
    private final List<Fault> done = new CopyOnWriteArrayList<>();
    private boolean closed;

    Rig(Settings settings) throws IOException {
        Path folder = Files.createDirectories(settings.folder());
        csv = folder.resolve("samples.csv");
        if (Files.exists(csv)) {
            throw new IllegalArgumentException(folder + " holds an earlier run. Give another --folder.");
        }
        Files.writeString(csv, Sample.COLUMNS + "\n");
        broker = settings.broker().equals("artemis") ? new Artemis(folder) : new RabbitCluster(folder);
        for (int port : broker.ports()) {
            proxies.add(new CuttingProxy(port));
        }
        List<String> connection = List.of(
                settings.broker(),
                proxies.stream().map(proxy -> String.valueOf(proxy.port())).collect(Collectors.joining(",")),
                settings.stockFilter()
                        ? "filter"
                        : Files.writeString(folder.resolve("rules.yaml"), Order.RULES)
                                .toString());
        consumers = List.of(
                new ConsumerJvm(STEADY, folder, connection, Place.TW, Place.JP),
                new ConsumerJvm("tw", folder, connection, Place.TW),
                new ConsumerJvm("jp", folder, connection, Place.JP));
    }

    Broker broker() {
        return broker;
    }

    synchronized void start() throws Exception {
        broker.start();
        for (ConsumerJvm consumer : consumers) {
            consumer.start();
        }
        sample(0);
    }

    /** Causes the next fault, and returns when what it has killed runs again. */
    synchronized Fault strike() throws Exception {
        if (closed) {
            throw new InterruptedException();
        }
        Fault fault = ROUND.get(done.size() % ROUND.size());
        switch (fault) {
            case HALT -> {
                ConsumerJvm victim = consumers.get(1 + count(Fault.HALT) % 2);
                victim.close();
                victim.start();
                // Its start would fail if the next fault took the broker away.
                victim.sample(seconds(), 0);
            }
            case CUT -> {
                proxies.forEach(CuttingProxy::deafen);
                TimeUnit.MILLISECONDS.sleep(DEAF_MILLIS);
                proxies.forEach(CuttingProxy::cut);
            }
            case CRASH -> broker.crash();
            case OUTAGE -> {
                Path down = Files.createFile(csv.resolveSibling(ConsumerMain.DOWN));
                TimeUnit.SECONDS.sleep(OUTAGE_SECONDS);
                Files.delete(down);
            }
        }
        done.add(fault);
        return fault;
    }

    int count(Fault fault) {
        return (int) done.stream().filter(fault::equals).count();
    }

    int faults() {
        return done.size();
    }

    void sample(int arrived) throws IOException {
        for (ConsumerJvm consumer : consumers) {
            Sample sample = consumer.sample(seconds(), arrived);
            samples.add(sample);
            Files.writeString(csv, sample.csv() + "\n", StandardOpenOption.APPEND);
        }
    }

    List<Sample> steadySamples() {
        return samples.stream().filter(sample -> sample.jvm().equals(STEADY)).toList();
    }

    void report(Accounts accounts) throws IOException {
        for (ConsumerJvm consumer : consumers) {
            consumer.report(accounts);
        }
    }

    long seconds() {
        return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos);
    }

    void haltConsumers() {
        consumers.forEach(ConsumerJvm::close);
    }

    /** Waits for a fault that is under way, which would otherwise start a broker behind us. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            haltConsumers();
            broker.close();
            proxies.forEach(CuttingProxy::close);
        }
    }
}
