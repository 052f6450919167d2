package io.github.camelselective.transport.nats;

import io.github.camelselective.plan.Alternatives;
import io.github.camelselective.plan.Filter;
import io.github.camelselective.plan.Plan;
import io.github.camelselective.plan.Planner;
import io.github.camelselective.plan.Pushdown;
import io.github.camelselective.plan.Reason;
import io.github.camelselective.selector.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The subjects for a selector, and the plan that describes them. */
final class NatsPlanner {
    private static final int MOST_SUBJECTS = 1_000;
    private static final String ONE_FILTER =
            "JetStream is given one filter subject, even from 2.10 on, so alternatives widen to *";

    private final NatsSetup setup;
    private final Pushdown<TokenDialect.Equals> pushdown;
    private final List<Subject> subjects;

    NatsPlanner(NatsSetup setup) {
        this.setup = setup;
        Selector selector = setup.source().selection().selector();
        String whyNot = setup.source().whyNoPushdown();
        Pushdown<TokenDialect.Equals> whole = whyNot == null
                ? Planner.plan(selector, new TokenDialect(setup.pattern()))
                : Pushdown.nothing(selector, whyNot);
        this.pushdown = whole.widenedTo(
                Alternatives.fit(whole.filter(), MOST_SUBJECTS, test -> Filter.all()),
                "it would take more than " + MOST_SUBJECTS + " subjects");
        List<Subject> all = Alternatives.of(pushdown.filter()).stream()
                .flatMap(tests -> setup.pattern().fill(tests).stream())
                .distinct()
                .toList();
        this.subjects = all.stream()
                .filter(subject -> all.stream().noneMatch(other -> other.covers(subject) && !other.equals(subject)))
                .toList();
    }

    /** None covers another, but they may overlap. */
    List<Subject> subjects() {
        return subjects;
    }

    /** The narrowest subject that covers them all, for a JetStream consumer's one filter. */
    Subject oneSubject() {
        List<String> tokens = new ArrayList<>(setup.pattern().wildcards().tokens());
        for (int place : setup.pattern().places().values()) {
            List<String> values = subjects.stream()
                    .map(subject -> subject.tokens().get(place))
                    .distinct()
                    .toList();
            tokens.set(place, values.size() == 1 ? values.get(0) : Subject.ANY);
        }
        return new Subject(tokens);
    }

    /** The plan before the server has been asked. */
    Plan plan() {
        return setup.isJetStream() ? plan(oneSubject(), null, List.of()) : plan(subjects, "", List.of());
    }

    /** The plan of a JetStream consumer, with the reason if its filter is wider than {@link #oneSubject}. */
    Plan plan(Subject filter, @Nullable String whyWider, List<String> warnings) {
        return plan(List.of(filter), whyWider == null ? ONE_FILTER : whyWider, warnings);
    }

    private Plan plan(List<Subject> given, String whyWider, List<String> more) {
        SubjectPattern pattern = setup.pattern();
        boolean everything = given.stream().anyMatch(subject -> subject.covers(pattern.wildcards()));
        List<Reason> local = new ArrayList<>(pushdown.keptLocal());
        if (!given.equals(subjects) && !subjects.equals(List.of(pattern.wildcards()))) {
            local.add(new Reason(everything ? "the whole selector" : "the rest of the selector", whyWider));
        }
        List<String> warnings = new ArrayList<>(more);
        if (subjects.isEmpty()) {
            warnings.add("No subject can satisfy the selector, so the route gets nothing. A token is text that is never"
                    + " empty, and holds no dot or space.");
        }
        return new Plan(
                everything ? null : "subjects " + given,
                message -> {
                    List<String> tokens = new ArrayList<>(pattern.wildcards().tokens());
                    pattern.places().forEach((name, at) -> tokens.set(at, Objects.toString(message.header(name), "")));
                    return given.stream().anyMatch(subject -> subject.matches(new Subject(tokens)));
                },
                local,
                false,
                setup.source().skipping(),
                uses(),
                true,
                warnings);
    }

    private List<String> uses() {
        List<String> uses = new ArrayList<>();
        if (setup.isJetStream()) {
            uses.add("stream " + setup.stream());
            uses.add(setup.durable() == null ? "an ephemeral consumer" : "durable consumer " + setup.durable());
        } else if (setup.queue() != null) {
            uses.add("queue group " + setup.queue());
        }
        if (setup.source().parks()) {
            uses.add("subjects " + setup.failedSubjects() + " for what keeps failing");
        }
        return uses;
    }
}
