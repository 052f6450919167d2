package io.github.camelselective.component;

import static io.github.camelselective.component.CoverageAssertions.assertCovered;
import static io.github.camelselective.component.CoverageAssertions.assertCoveredExcept;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelselective.rules.Rule;
import io.github.camelselective.rules.RuleSet;
import io.github.camelselective.selector.Selector;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;

class CoverageAssertionsTest {
    @Test
    void failsWithTheUnclaimedMessageUnlessThatIsExcepted() throws Exception {
        try (CamelContext context = new DefaultCamelContext()) {
            context.getRegistry().bind("regions", rules("region = 'TW'", "NOT (region = 'TW')"));

            assertThatThrownBy(() -> assertCovered(context, "#regions"))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageEndingWith("claims this message: {\"headers\":{}}");
            assertThatCode(() -> assertCoveredExcept(context, "#regions", "region IS NULL"))
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void failsWithoutAProof() {
        assertThatThrownBy(() -> assertCovered(rules("n * n >= 0", "n IS NULL OR (n * n < 0) IS NOT TRUE")))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("not proven");
    }

    private static RuleSet rules(String first, String second) {
        return RuleSet.of(
                List.of(new Rule("first", Selector.parse(first)), new Rule("second", Selector.parse(second))));
    }
}
