package io.github.camelselective;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each fuzz target on its seeds, and leaves in {@code target/fuzz} what {@code scripts/fuzz} needs to go on. */
class FuzzTargetsTest {
    private static final int SPLICES = 200;

    static Stream<Arguments> targets() throws IOException {
        return Stream.of(
                arguments("sql", "transport.jms.SqlFuzz", FuzzSeeds.sql()),
                arguments("tags", "selector.TagsFuzz", FuzzSeeds.tags()),
                arguments("uri", "component.uri.UriFuzz", FuzzSeeds.uris()),
                arguments("rules", "rules.RulesFuzz", FuzzSeeds.ruleFiles()),
                arguments("stamps", "stamp.StampsFuzz", FuzzSeeds.stamps()),
                arguments("jms-marks", "transport.jms.JmsMarksFuzz", FuzzSeeds.jmsMarks()),
                arguments("rabbit-marks", "transport.rabbitmq.RabbitMarksFuzz", FuzzSeeds.rabbitMarks()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("targets")
    void aTargetHoldsForItsSeedsAndSplicesOfThem(String name, String type, List<String> seeds) throws Exception {
        Class<?> target = Class.forName(getClass().getPackageName() + "." + type);
        Method run = target.getMethod("fuzzerTestOneInput", byte[].class);
        run.setAccessible(true);
        Path folder = Files.createDirectories(Path.of("target/fuzz", name, "seeds"));
        Files.write(folder.resolveSibling("launch"), List.of(target.getName(), System.getProperty("java.class.path")));

        assertThat(seeds).isNotEmpty();
        for (int i = 0; i < seeds.size(); i++) {
            Files.writeString(folder.resolve("seed-" + i), seeds.get(i));
        }
        Random dice = new Random(1);
        Stream.concat(seeds.stream(), Stream.generate(() -> splice(seeds, dice)).limit(SPLICES))
                .forEach(input -> assertThatCode(() -> run.invoke(null, (Object) input.getBytes(UTF_8)))
                        .as(input)
                        .doesNotThrowAnyException());
    }

    /** A seed with a few of its characters replaced by a few of another's. */
    private static String splice(List<String> seeds, Random dice) {
        String seed = seeds.get(dice.nextInt(seeds.size()));
        String other = seeds.get(dice.nextInt(seeds.size()));
        int at = dice.nextInt(seed.length());
        int from = dice.nextInt(other.length());
        return new StringBuilder(seed)
                .replace(
                        at,
                        at + dice.nextInt(8),
                        other.substring(from, Math.min(other.length(), from + dice.nextInt(8))))
                .toString();
    }
}
