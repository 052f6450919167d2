package io.github.camelselective.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.rules.Rule;
import io.github.camelselective.rules.RuleSet;
import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.selector.UnreadableMessageException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardTest {
    private static final Selector MINE = Selector.parse("region = 'TW' OR (region = 'BODY' AND body.mine)");
    private static final RuleSet RULES = RuleSet.of(List.of(
            new Rule("reader", Selector.parse("region IN ('THEIRS', 'JP') AND body.theirs")),
            new Rule("jp", Selector.parse("region = 'JP' OR rush")),
            new Rule("asia", Selector.parse("region IN ('JP', 'TW')")),
            new Rule("mine", MINE)));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # channel | region | rush | hops | age | immovable | outcome
            own     | TW     | false | 0  | 0   | false | select
            own     | JP     | false | 0  | 0   | false | skip
            own     | BODY   | true  | 0  | 0   | false | fail
            rules   | TW     | true  | 99 | 999 | true  | select
            rules   | JP     | false | 0  | 0   | false | hand on jp
            rules   | JP     | false | 99 | 999 | false | hand on jp
            rules   | JP     | false | 0  | 0   | true  | park unclaimed
            rules   | US     | false | 0  | 0   | false | park unclaimed
            rules   | THEIRS | false | 0  | 0   | false | hand on reader
            rules   | BODY   | true  | 0  | 0   | false | hand on jp
            rules   | BODY   | true  | 0  | 0   | true  | fail
            rules   | BODY   | false | 0  | 0   | false | fail
            noRules | TW     | false | 99 | 999 | false | select
            noRules | JP     | false | 0  | 0   | false | hand back
            noRules | JP     | false | 9  | 999 | false | hand back
            noRules | JP     | false | 99 | 299 | false | hand back
            noRules | JP     | false | 10 | 300 | false | park unclaimed
            noRules | JP     | false | 0  | 0   | true  | park unclaimed
            noRules | BODY   | false | 0  | 0   | false | fail
            """)
    void decides(String channel, String region, boolean rush, int hops, int age, boolean immovable, String expected) {
        Guard guard = new Guard(
                MINE, !channel.equals("own"), channel.equals("noRules") ? null : RULES, Duration.ofMinutes(5));
        MessageView message = new MessageView() {
            @Override
            public Object header(String name) {
                return Map.of("region", region, "rush", rush).get(name);
            }

            @Override
            public Object body() {
                throw new UnreadableMessageException("broken", null);
            }
        };

        Outcome outcome =
                guard.decide(new Delivery(message, hops, Duration.ofSeconds(age), immovable ? "pinned" : null));

        assertThat(describe(outcome)).isEqualTo(expected);
    }

    private static String describe(Outcome outcome) {
        if (outcome instanceof Outcome.Park park) {
            return "park " + park.reason().label();
        }
        if (outcome instanceof Outcome.HandOn handOn) {
            return "hand on " + handOn.owner().name();
        }
        return outcome instanceof Outcome.HandBack
                ? "hand back"
                : outcome.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }

    @Test
    void aFingerprintFollowsTheMeaningAndNeverChanges() {
        String fingerprint = Fingerprint.of("orders", Selector.parse("region='TW'"), "tag");

        assertThat(fingerprint)
                .isEqualTo("v15802682dfb396167")
                .isEqualTo(Fingerprint.of("orders", Selector.parse("( region == 'TW' ) /* same */"), "tag"))
                .isNotIn(
                        Fingerprint.of("other", Selector.parse("region='TW'"), "tag"),
                        Fingerprint.of("orders", Selector.parse("region='JP'"), "tag"),
                        Fingerprint.of("orders", Selector.parse("region='TW'"), "kind"),
                        Fingerprint.of("orders", Selector.parse(null, "region='TW'", "tag", true), "tag"));
    }
}
