package io.github.camelselective;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.camelselective.guard.Outcome;
import io.github.camelselective.guard.Recovery;
import io.github.camelselective.guard.RetryPolicy;
import io.github.camelselective.guard.Trial;
import io.github.camelselective.guard.Verdict;
import io.github.camelselective.transport.Note;
import io.github.camelselective.transport.SelectiveOptions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureTest {
    private static final String ROOT = "io.github.camelselective";
    private static final List<String> LAYERS =
            List.of("selector", "rules", "index", "analysis", "plan", "guard", "stamp", "transport", "component");
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("testkit") && !location.contains("test-classes"))
            .importPackages(ROOT);

    private static String[] packages(List<String> layers) {
        return layers.stream().map(layer -> ROOT + "." + layer + "..").toArray(String[]::new);
    }

    @Test
    void everyClassIsInALayer() {
        noClasses().should().resideOutsideOfPackages(packages(LAYERS)).check(SOURCE);
    }

    @Test
    void eachPackageImportsOnlyThoseAboveIt() {
        for (int i = 1; i < LAYERS.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(LAYERS.subList(0, i)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(ROOT + "." + LAYERS.get(i) + "..")
                    .check(SOURCE);
        }
    }

    @Test
    void thePartsOfTheLanguageImportOnlyThoseAboveThem() {
        List<String> parts = List.of("selector.text", "selector.tree", "selector.eval", "selector.parser");
        for (int i = 1; i < parts.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(parts.subList(0, i)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(ROOT + "." + parts.get(i))
                    .check(SOURCE);
        }
    }

    @Test
    void decisionsDoNotKnowCamel() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(LAYERS.subList(0, LAYERS.indexOf("transport"))))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.camel..")
                .check(SOURCE);
    }

    @ParameterizedTest
    @MethodSource("brokers")
    void aTransportLeavesRecoveryToThePipeline(String broker) {
        noClasses()
                .that()
                .resideInAPackage(broker + "..")
                .should()
                .accessTargetWhere(target(owner(assignableTo(SelectiveOptions.class)))
                        .and(target(nameMatching("get(MaxDeliveries|OnFailure|RetryDelay|MaxRetryDelay|OutageAfter)"))))
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Recovery.class, RetryPolicy.class, Verdict.class, Trial.class)
                .orShould()
                .accessTargetWhere(target(owner(belongToAnyOf(Note.class, Outcome.Park.class)))
                        .and(target(nameMatching("<init>|of|with|shorter"))))
                .because("a transport reports facts and carries out verbs")
                .check(SOURCE);
    }

    static Stream<String> brokers() {
        return SOURCE.getPackage(ROOT + ".transport").getSubpackages().stream()
                .map(JavaPackage::getName)
                .sorted();
    }

    @Test
    void onlyItsOwnTransportKnowsABroker() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".transport.*..")
                .and()
                .doNotHaveSimpleName("SpringBootProperties")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        ROOT + ".transport.*..",
                        "org.apache.camel.component..",
                        "jakarta.jms..",
                        "com.rabbitmq..",
                        "org.apache.kafka..",
                        "org.apache.rocketmq..",
                        "io.nats..",
                        "software.amazon..",
                        "org.springframework..")
                .check(SOURCE);
        slices().matching(ROOT + ".transport.(*)..")
                .should()
                .notDependOnEachOther()
                .check(SOURCE);
    }
}
