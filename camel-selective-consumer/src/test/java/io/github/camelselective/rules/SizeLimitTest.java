package io.github.camelselective.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A heap of 256 MB holds a rule file at its limit, and refuses a larger one without running out. */
class SizeLimitTest {
    private static final SizeLimit LIMIT = SizeLimit.forHeap(256 << 20);

    @TempDir
    Path folder;

    /** Starts a router on each file, and prints what came of it. */
    public static void main(String[] files) {
        for (String file : files) {
            try (DefaultCamelContext context = new DefaultCamelContext()) {
                RouteBuilder.addRoutes(
                        context, builder -> builder.from("direct:in").to("selective:router:r?ruleSet=file:" + file));
                context.start();
                context.createProducerTemplate().sendBodyAndHeaders("direct:in", "", Map.of("shop", "s1", "total", 9));
                System.out.println("routed");
            } catch (Exception refusal) {
                System.out.println(refusal.getMessage());
            }
        }
    }

    private String onASmallHeap(String yaml) throws Exception {
        Path out = folder.resolve("out");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseG1GC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SizeLimitTest.class.getName(),
                        Files.writeString(folder.resolve("rules.yaml"), yaml).toString())
                .redirectErrorStream(true)
                .redirectOutput(out.toFile())
                .start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        return Files.readString(out);
    }

    private static String rules(int count, IntFunction<String> rule) {
        return IntStream.range(0, count).mapToObj(rule).collect(Collectors.joining("", "rules:\n", ""));
    }

    private static String shop(int i) {
        return "  - name: r%d\n    sql: shop = 's%d' AND total > %d\n    to: log:shops\n".formatted(i, i, i % 500);
    }

    @Test
    void aRouterWorksAtTheLimit() throws Exception {
        assertThat(onASmallHeap(rules(LIMIT.rules(), SizeLimitTest::shop))).contains("routed");
    }

    @Test
    void refusesTooMuchText() throws Exception {
        assertThat(onASmallHeap(rules(200_000, SizeLimitTest::shop)))
                .contains("longer than " + LIMIT.characters(), "-Xmx");
    }

    @Test
    void refusesTooManyShortRules() throws Exception {
        assertThat(onASmallHeap(rules(200_000, i -> "- name: r" + i + "\n")))
                .contains("more than " + LIMIT.rules() + " rules");
    }

    @Test
    void refusesTooManyValuesOfAnyKind() throws Exception {
        assertThat(onASmallHeap("rules: [" + "{},".repeat(3_000_000) + "]")).contains("YAML values");
    }

    @Test
    void readsACharacterThatLiesAcrossTheScannersBuffers() {
        for (String shift : new String[] {"", " "}) {
            String yaml = "rules: [name: a]\n#" + shift + "📦".repeat(1_100_000);

            assertThat(RuleSet.read(new StringReader(yaml), "rules.yaml").rules())
                    .hasSize(1);
        }
    }
}
