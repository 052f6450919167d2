package io.github.camelselective.transport.kafka;

import static java.util.Objects.requireNonNull;

import io.github.camelselective.guard.Delivery;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.transport.Inbound;
import io.github.camelselective.transport.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/** Selected records of one client that go through the route together. */
record PolledBatch(List<PolledRecord> members, Exchanges exchanges) implements Inbound {
    private PolledRecord first() {
        return members.get(0);
    }

    List<String> orderKeys() {
        return members.stream()
                .map(PolledRecord::orderKey)
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public Delivery delivery() {
        return first().delivery();
    }

    @Override
    public @Nullable Outcome decided() {
        return first().decided();
    }

    @Override
    public int size() {
        return members.size();
    }

    @Override
    public String id() {
        return first().id() + "+" + size();
    }

    @Override
    public String origin() {
        return first().origin();
    }

    @Override
    public void run(Processor processor) throws Exception {
        List<Exchange> records = new ArrayList<>();
        for (PolledRecord member : members) {
            Exchange record = member.nextExchange();
            if (record.isFailed()) {
                throw requireNonNull(record.getException());
            }
            records.add(record);
        }
        Offsets offsets = first().kept().offsets();
        offsets.setInRoute(true);
        try {
            processor.process(exchanges.batchOf(List.copyOf(records)));
        } finally {
            offsets.setInRoute(false);
        }
    }

    @Override
    public void keepAlive() {
        members.forEach(PolledRecord::keepAlive);
    }

    @Override
    public void copyTo(Place place) {
        throw new UnsupportedOperationException("A batch is split before any of its records is parked.");
    }

    @Override
    public void acknowledge() {
        members.forEach(member -> member.kept().ticket().close(true));
    }

    @Override
    public void giveBack() {
        members.forEach(PolledRecord::giveBack);
    }
}
