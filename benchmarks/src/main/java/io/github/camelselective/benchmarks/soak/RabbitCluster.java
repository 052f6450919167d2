package io.github.camelselective.benchmarks.soak;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.github.camelselective.testkit.Loopback;
import io.github.camelselective.testkit.RabbitClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;

/** Three RabbitMQ nodes from {@code scripts/rabbitmq}. */
final class RabbitCluster implements Broker {
    @FunctionalInterface
    private interface Work {
        void with(RabbitClient client) throws Exception;
    }

    private static final int CONFIRM_MILLIS = 30_000;

    private final Path folder;
    private final int firstPort = Loopback.freePorts(9);
    private final List<RabbitClient> clients = ports().stream()
            .map(port -> new RabbitClient("amqp://" + Loopback.HOST + ":" + port))
            .toList();
    private int current;
    private int crashes;

    RabbitCluster(Path folder) {
        this.folder = folder.resolve("rabbitmq");
    }

    @Override
    public List<Integer> ports() {
        return List.of(firstPort, firstPort + 3, firstPort + 6);
    }

    @Override
    public void start() throws Exception {
        script("cluster", folder, String.valueOf(firstPort));
        // From 4.0 such a queue drops a message after 20 deliveries.
        clients.get(0).declare(Order.QUEUE, Map.of("x-queue-type", "quorum"));
    }

    /** Each node in turn, and then all three at once. */
    @Override
    public void crash() {
        int turn = ++crashes % 4;
        Path victim = turn == 0 ? folder : folder.resolve(String.valueOf(turn));
        script("stop", victim);
        script("start", victim);
    }

    @Override
    public void connect() throws Exception {
        onSomeNode(RabbitClient::channel);
    }

    @Override
    public void send(int from, int to) throws Exception {
        onSomeNode(client -> {
            Channel channel = client.channel();
            // The broker confirms a message that it could not route too.
            AtomicBoolean returned = new AtomicBoolean();
            channel.clearReturnListeners();
            channel.addReturnListener(message -> returned.set(true));
            for (int id = from; id < to; id++) {
                Order order = Order.of(id);
                channel.basicPublish(
                        "",
                        Order.QUEUE,
                        true,
                        RabbitClient.persistent(order.headers()).build(),
                        order.body().getBytes(StandardCharsets.UTF_8));
            }
            channel.waitForConfirmsOrDie(CONFIRM_MILLIS);
            if (returned.get()) {
                throw new IOException("The broker returned a message");
            }
        });
    }

    /** After a failure, the next call goes to the next node. */
    private void onSomeNode(Work work) throws Exception {
        try {
            work.with(clients.get(current));
        } catch (Exception e) {
            clients.get(current).close();
            current = (current + 1) % clients.size();
            throw e;
        }
    }

    @Override
    public void drain(String queue, IntConsumer each) throws Exception {
        RabbitClient client = clients.get(current);
        for (long left = client.depth(queue); left > 0; left--) {
            GetResponse next = client.channel().basicGet(queue, true);
            if (next != null) {
                each.accept(Order.intactId(
                        RabbitClient.headers(next).get(Order.ID), new String(next.getBody(), StandardCharsets.UTF_8)));
            }
        }
    }

    @Override
    public Map<String, Long> waiting() throws Exception {
        Map<String, Long> depths = new TreeMap<>();
        for (String suffix : List.of("", ".inbox.tw", ".inbox.jp")) {
            depths.put(Order.QUEUE + suffix, clients.get(current).depth(Order.QUEUE + suffix));
        }
        return depths;
    }

    private static void script(String action, Path folder, String... arguments) {
        Path script = Path.of(System.getProperty("selective.scripts", "scripts"), "rabbitmq");
        List<String> command = new ArrayList<>(List.of(script.toString(), action, folder.toString()));
        command.addAll(List.of(arguments));
        try {
            if (new ProcessBuilder(command).inheritIO().start().onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        script("stop", folder);
        clients.forEach(RabbitClient::close);
    }
}
