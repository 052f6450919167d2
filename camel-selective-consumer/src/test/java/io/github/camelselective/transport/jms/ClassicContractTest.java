package io.github.camelselective.transport.jms;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.testkit.JmsBroker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClassicContractTest extends JmsContract {
    ClassicContractTest() {
        super(JmsBroker.Kind.CLASSIC);
    }

    @Override
    protected Map<String, Object> carriable(Map<String, Object> headers) {
        Map<String, Object> carriable = new HashMap<>(headers);
        carriable
                .values()
                .removeIf(value -> value.toString().codePoints().anyMatch(Character::isSupplementaryCodePoint));
        return carriable;
    }

    /** Once this fails, the exception above and the one in the docs can go. */
    @Test
    void classicItselfGarblesAnEmojiInAProperty() throws Exception {
        enqueue(name, List.of(Map.of("reaction", "📦")));

        assertThat(take(name, 1).get(0).get("reaction")).isNotEqualTo("📦");
    }
}
