package io.github.camelselective.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.github.camelselective.component.CoverageAssertions;
import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.testkit.Frozen;
import io.github.camelselective.testkit.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The public API is whatever is public and not {@link Internal}. {@code compatibility/api.txt} holds it as released. */
class JavaApiTest {
    private static final Path RELEASED = Frozen.file("api.txt");
    private static final Path CLASSES = Path.of(
            Selector.class.getProtectionDomain().getCodeSource().getLocation().getPath());
    private static final List<JavaClass> API = new ClassFileImporter()
            .importPath(CLASSES).stream()
                    .filter(JavaApiTest::isApi)
                    .sorted(Comparator.comparing(JavaClass::getName))
                    .toList();

    private static boolean isApi(JavaClass type) {
        boolean generated = type.getName().matches(".*(Configurer|UriFactory)");
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && !type.isAnnotatedWith(Internal.class)
                && !generated
                && type.getEnclosingClass().map(JavaApiTest::isApi).orElse(true);
    }

    private static List<String> listing(List<JavaClass> types) {
        return types.stream().flatMap(type -> ApiListing.of(type.reflect())).toList();
    }

    @Test
    void programsWrittenAgainstTheReleaseStillCompileAndLink() throws IOException {
        Frozen.require(RELEASED, listing(API));
    }

    @Test
    void aRemovedClassCountsAsABreak() {
        List<JavaClass> fewer = API.stream()
                .filter(type -> !type.isEquivalentTo(CoverageAssertions.class))
                .toList();

        assertThatThrownBy(() -> Frozen.require(RELEASED, listing(fewer)))
                .hasMessageContainingAll("gone or changed", "CoverageAssertions");
    }

    public interface Before {
        void run();
    }

    public interface After {
        void run();

        void added();
    }

    @Test
    void aNewMethodThatUsersMustImplementCountsAsABreak() {
        assertThat(ApiListing.of(Before.class).map(line -> line.replace("Before", "After")))
                .anyMatch(line -> ApiListing.of(After.class).noneMatch(line::equals));
    }

    @Test
    void theManualNamesEachClassOfTheApi() throws IOException {
        assertThat(Files.readString(Manual.ROOT.resolve("docs/compatibility.md")))
                .contains(API.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(type -> "`" + type.getSimpleName() + "`")
                        .toList());
    }

    @Test
    void noSignatureOfTheApiNamesAnInternalType() {
        assertThat(API.stream()
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                        .filter(member -> !member.isAnnotatedWith(Internal.class))
                        .filter(member -> member.getAllInvolvedRawTypes().stream()
                                .anyMatch(
                                        type -> type.getName().startsWith("io.github.camelselective") && !isApi(type))))
                .isEmpty();
    }
}
