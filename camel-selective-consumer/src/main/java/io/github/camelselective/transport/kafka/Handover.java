package io.github.camelselective.transport.kafka;

import io.github.camelselective.guard.Outcome;
import io.github.camelselective.transport.Pipeline;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;

/** Takes the records out of camel-kafka's exchanges, and to the pipeline. camel-kafka hears of no failure. */
final class Handover implements Processor {
    private final Pipeline pipeline;
    private final Exchanges exchanges;
    private final ParkingTopic parking;
    private final Processor ownErrors;

    Handover(Pipeline pipeline, Exchanges exchanges, ParkingTopic parking) {
        this.pipeline = pipeline;
        this.exchanges = exchanges;
        this.parking = parking;
        this.ownErrors = pipeline.passThrough(error -> name -> null, error -> {});
    }

    @Override
    public void process(Exchange exchange) throws Exception {
        Object body = exchange.getMessage().getBody();
        if (body instanceof Kept) {
            deliver(List.of(recordOf(exchange)));
        } else if (body instanceof List<?> batch) {
            divide(batch.stream().map(member -> recordOf((Exchange) member)).toList());
        } else {
            ownErrors.process(exchange);
        }
    }

    private PolledRecord recordOf(Exchange carrier) {
        Kept kept = (Kept) carrier.getMessage().getBody();
        return new PolledRecord(kept, Exchanges.commitHeadersOf(carrier.getMessage()), exchanges, parking);
    }

    /**
     * What is for {@code discardTo} goes first and singly, as the route may commit past it. Any other record that is
     * not ready for the route divides the batch, so that it keeps its place in the order.
     */
    private void divide(List<PolledRecord> batch) {
        List<PolledRecord> ready = new ArrayList<>();
        for (PolledRecord record : batch) {
            if (record.kept().comesAgain()) {
                continue;
            }
            if (record.isReadyForRoute()) {
                ready.add(record);
                continue;
            }
            if (!(record.decided() instanceof Outcome.Skip)) {
                deliver(ready);
                ready.clear();
            }
            deliver(List.of(record));
        }
        deliver(ready);
        batch.stream().findFirst().ifPresent(record -> record.kept().offsets().commitSoon());
    }

    /** Records that fail together are tried in halves, until the one at fault is alone. */
    private void deliver(List<PolledRecord> records) {
        if (records.size() == 1 && records.get(0).decided() == null) {
            // A suspect costs trips to the broker, a failing deserializer is slow, and a whole poll may be like this.
            records.get(0).kept().keepAlive().pollIfDue();
        }
        List<PolledRecord> due = new ArrayList<>(records);
        due.removeIf(record -> record.kept().comesAgain());
        if (pipeline.retrier().isStopping()) {
            due.forEach(PolledRecord::giveBack);
        } else if (due.size() == 1) {
            pipeline.deliver(due.get(0));
        } else if (!due.isEmpty()) {
            PolledBatch batch = new PolledBatch(due, exchanges);
            if (!pipeline.deliverBatch(batch, batch.orderKeys())) {
                due.get(0).kept().keepAlive().pollIfDue();
                deliver(due.subList(0, due.size() / 2));
                deliver(due.subList(due.size() / 2, due.size()));
            }
        }
    }
}
