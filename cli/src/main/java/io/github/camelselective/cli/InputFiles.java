package io.github.camelselective.cli;

import io.github.camelselective.rules.TextFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;

/** Reads the text files named on the command line, however an editor saved them. */
final class InputFiles {
    private InputFiles() {}

    /** Streams the lines, each with its number from 1. */
    static void forEachLine(Path file, ObjLongConsumer<String> action) {
        requireFile(file);
        try (var bytes = Files.newInputStream(file);
                var reader = new BufferedReader(TextFiles.decode(bytes))) {
            long number = 1;
            for (String line = reader.readLine(); line != null; line = reader.readLine(), number++) {
                if (line.indexOf(TextFiles.UNDECODABLE) >= 0) {
                    throw mistake(
                            file,
                            number,
                            "This line is not UTF-8 or UTF-16. Save the file as UTF-8, and write a replacement character that is meant as \\ufffd.");
                }
                // On every line, because joining files leaves each one's mark in the middle.
                action.accept(line.startsWith("\uFEFF") ? line.substring(1) : line, number);
            }
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    static byte[] bytes(Path file) {
        requireFile(file);
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private static void requireFile(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new InputException(file
                    + (Files.exists(file)
                            ? " is a folder or a pipe. Name a regular file."
                            : " does not exist. Check the path, which is relative to the current folder."));
        }
    }

    private static InputException unreadable(Path file, IOException cause) {
        return new InputException(file + " cannot be read (" + cause + "). Check its permissions.");
    }

    static InputException mistake(Path file, long line, String causeAndRemedy) {
        return new InputException(file + ", line " + line + ": " + causeAndRemedy);
    }
}
