package io.github.camelselective.transport.rocketmq;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.plan.Filter;
import io.github.camelselective.plan.Plan;
import io.github.camelselective.plan.Planner;
import io.github.camelselective.selector.RandomSelectors;
import io.github.camelselective.selector.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.rocketmq.broker.filter.MessageEvaluationContext;
import org.apache.rocketmq.filter.expression.Expression;
import org.apache.rocketmq.filter.parser.SelectorParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds what is pushed against the broker's own SQL engine, on far more pairs than a running broker has time for. */
class RocketSqlTest {
    private static final List<String> VALUES = List.of(
            "0",
            "-0",
            "-0.0",
            "1e-400",
            "4.9e-324",
            "1e400",
            "5",
            " 5\t",
            "+5",
            "5.",
            "5d",
            "\u20035",
            "5\u00a0",
            "\u001f5",
            "\uff15",
            "0x5",
            ".5",
            "Infinity",
            "100.00000000000000000001",
            "99.99999999999999999999",
            "9223372036854775808",
            "NaN",
            "n/a",
            "250.75",
            "1700000000000",
            "9007199254740992",
            "9007199254740993",
            " true ",
            "True",
            "tRUE",
            "false",
            "x",
            "it's");
    private static final List<String> LITERALS =
            List.of("0", "5", "-5", "100", "0.5", "1e300", "9007199254740992", "9007199254740993");
    private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=");

    private final Random random = new Random(Long.getLong("selective.seed", 1));
    private int withheld;
    private int thrown;

    private static Filter<PropertyCondition> pushed(Selector selector) {
        return NumericOrder.makeSafe(Planner.plan(selector, new RocketDialect("tag")))
                .filter();
    }

    private void check(Selector selector, List<Map<String, Object>> messages) throws Exception {
        Filter<PropertyCondition> filter = pushed(selector);
        String sql = PropertyCondition.sql(filter);
        Expression engine = SelectorParser.parse(sql);
        var predicted = Plan.through(filter, (test, message) -> test.passes((String) message.header(test.property())));
        for (Map<String, Object> message : messages) {
            Map<String, String> properties = new HashMap<>();
            message.forEach((name, value) -> properties.put(name, (String) value));
            boolean passes = false;
            try {
                passes = Boolean.TRUE.equals(engine.evaluate(new MessageEvaluationContext(properties)));
            } catch (RuntimeException skipsTheMessage) {
                thrown++;
            }
            withheld += passes ? 0 : 1;
            if (passes != predicted.test(message::get) || (!passes && selector.matches(message::get))) {
                throw new AssertionError(selector + " as " + sql + " gives " + passes + " for " + message);
            }
        }
    }

    @Test
    void passesEveryMessageThatARandomSelectorMatches() throws Exception {
        RandomSelectors selectors = RandomSelectors.forBrokers(random.nextLong());
        List<Map<String, Object>> messages = Stream.generate(selectors::headers)
                .limit(100)
                .map(Rocket::carried)
                .toList();
        for (int i = 0; i < 800; i++) {
            check(Selector.of(selectors.condition(i % 4), i % 5 == 0), messages);
        }
        assertThat(withheld).isGreaterThan(10_000);
    }

    @Test
    void aThrowNeverHidesAMatch() throws Exception {
        List<Map<String, Object>> messages = Stream.generate(() ->
                        Map.<String, Object>of("a", pick(VALUES), "b", pick(VALUES), pick(List.of("c", "d")), "x"))
                .limit(100)
                .toList();
        for (int i = 0; i < 400; i++) {
            check(Selector.parse(numericSql(i % 4)), messages);
        }
        assertThat(thrown).isGreaterThan(1_000);
    }

    private String numericSql(int depth) {
        String header = pick(List.of("a", "b"));
        return switch (depth == 0 ? 5 + random.nextInt(5) : random.nextInt(6)) {
            case 0, 1 -> "(" + numericSql(depth - 1) + " OR " + numericSql(depth - 1) + ")";
            case 2, 3 -> "(" + numericSql(depth - 1) + " AND " + numericSql(depth - 1) + ")";
            case 4 -> "NOT (" + numericSql(depth - 1) + ")";
            case 8 -> "c = 'x'";
            case 9 -> header + pick(List.of(" = TRUE", " <> TRUE", " = FALSE", " IN (0, 5)"));
            default -> header + " " + pick(OPERATORS) + " " + pick(LITERALS);
        };
    }

    private String pick(List<String> items) {
        return items.get(random.nextInt(items.size()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            n < 1 OR n > 9                       | (n < 1.0 OR n > 9.0)
            (r = 'a' AND n > 1) OR n > 9         | ((r = 'a' AND n > 1.0) OR n > 9.0)
            n > 0                                | (n >= 4.9E-324)
            r = 'it''s'' OR ''a'' = ''a'         | (r = 'it''s'' OR ''a'' = ''a')
            sku LIKE 'B_%x%9'                    | (sku STARTSWITH 'B' AND sku CONTAINS 'x' AND sku ENDSWITH '9')
            TAGS IS NULL                         | (TAGS IS NULL)
            "x-tenant" = 'a' AND r = 'b'         | (r = 'b')
            contains = 'a' AND r = 'b'           | (r = 'b')
            "地域" = 'a' AND r = 'b'              | (r = 'b')
            MAX_OFFSET > 1 AND r = 'b'           | (r = 'b')
            """)
    void writesOnlyWhatTheBrokerReadsRightly(String sql, String expected) {
        assertThat(PropertyCondition.sql(pushed(Selector.parse(sql)))).isEqualTo(expected);
    }
}
