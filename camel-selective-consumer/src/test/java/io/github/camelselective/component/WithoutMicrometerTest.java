package io.github.camelselective.component;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelselective.Routes;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

class WithoutMicrometerTest {
    /** Runs in a class loader of its own. */
    public static final class Application implements Callable<Long> {
        @Override
        public Long call() throws Exception {
            try (Routes routes = new Routes(context ->
                    context.setApplicationContextClassLoader(getClass().getClassLoader()))) {
                routes.consume("a", "selective:direct:a?tags=a");
                routes.send("direct:a", Map.of("tag", "b"));
                return routes.counts("a").skipped();
            }
        }
    }

    @Test
    void routesRunWhenMicrometerIsNotOnTheClassPath() throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.contains("micrometer") && !entry.isEmpty()) {
                path.add(Path.of(entry).toUri().toURL());
            }
        }
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Thread.currentThread().setContextClassLoader(loader);
            assertThat(loader.getResource("io/micrometer/core/instrument/MeterRegistry.class"))
                    .isNull();

            Object application = loader.loadClass(Application.class.getName())
                    .getConstructor()
                    .newInstance();

            assertThat(((Callable<?>) application).call()).isEqualTo(1L);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }
}
