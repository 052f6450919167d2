package io.github.camelselective.cli;

import io.github.camelselective.rules.RuleSet;
import java.io.PrintWriter;
import java.io.StringReader;
import java.nio.file.Path;

/** Reads a rule set that is named on the command line. */
final class RuleFile {
    private static final int MAX_LENGTH = 1 << 24;

    private RuleFile() {}

    static RuleSet read(Path file, PrintWriter err) {
        StringBuilder yaml = new StringBuilder();
        InputFiles.forEachLine(file, (text, line) -> {
            if (yaml.length() > MAX_LENGTH) {
                throw InputFiles.mistake(file, line, "This is too long for a rule set. Name the rule set first.");
            }
            yaml.append(text).append('\n');
        });
        RuleSet rules = RuleSet.read(new StringReader(yaml.toString()), file.toString());
        rules.warnings().forEach(warning -> err.println("Warning: " + warning));
        return rules;
    }
}
