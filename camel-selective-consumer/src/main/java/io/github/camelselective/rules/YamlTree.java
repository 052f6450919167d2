package io.github.camelselective.rules;

import io.github.camelselective.selector.text.Printable;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Reads one YAML document into {@link Node}s, within limits on size, nesting and alias expansion.
 *
 * <p>It works from the parser's events, because the library's own tree has no limit on nesting or on what aliases
 * expand to, and because the events are the same in versions 2 and 3 of the library.
 */
final class YamlTree {
    static final int MAX_DEPTH = 16;

    /** The scanner holds six bytes for each character of this, and copies a longer value again at every refill. */
    private static final int MAX_BUFFER = 1 << 20;

    private static final SizeLimit LIMIT = SizeLimit.OF_THIS_JVM;

    private record Anchored(Node node, long size) {}

    private final Iterator<Event> events;
    private final Place file;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long expandedSize;
    private int values;
    private int lastLine;

    private YamlTree(String text, Place file) {
        LoadSettings settings = LoadSettings.builder()
                .setBufferSize(Math.min(text.length() + 1, MAX_BUFFER))
                .setCodePointLimit(Integer.MAX_VALUE)
                .build();
        this.events = new Parse(settings).parseReader(new WholeCharacters(text)).iterator();
        this.file = file;
    }

    /** Never ends a read inside a surrogate pair, where the scanner would overrun its buffer. */
    private static final class WholeCharacters extends Reader {
        private final String text;
        private int at;

        WholeCharacters(String text) {
            this.text = text;
        }

        @Override
        public int read(char[] buffer, int offset, int length) {
            int count = Math.min(length, text.length() - at);
            if (count > 1 && Character.isHighSurrogate(text.charAt(at + count - 1))) {
                count--;
            }
            text.getChars(at, at + count, buffer, offset);
            at += count;
            return count == 0 && length > 0 ? -1 : count;
        }

        @Override
        public void close() {}
    }

    static Node read(Reader reader, Place file) throws IOException {
        String text = wholeText(reader, file);
        try {
            return new YamlTree(text, file).document();
        } catch (MarkedYamlEngineException e) {
            throw syntaxError(e, text, file);
        } catch (ReaderException e) {
            throw file.atLine(lineAt(text, text.indexOf(e.getCodePoint())))
                    .invalid(
                            "YAML does not allow the character U+%04X.".formatted(e.getCodePoint()),
                            "Remove it, and save the file as plain UTF-8 text.");
        } catch (YamlEngineException e) {
            throw file.invalid("This is not valid YAML: " + relay(e.getMessage()), "Save the file as YAML 1.2.");
        }
    }

    private static String wholeText(Reader reader, Place file) throws IOException {
        StringBuilder read = new StringBuilder();
        char[] buffer = new char[8192];
        for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
            if (read.append(buffer, 0, count).length() > LIMIT.characters()) {
                throw LIMIT.tooLong(file);
            }
        }
        String text = read.substring(read.indexOf("\uFEFF") == 0 ? 1 : 0)
                .replace("\r\n", "\n")
                .replace('\r', '\n');
        int damaged = text.indexOf(TextFiles.UNDECODABLE);
        if (damaged >= 0) {
            throw file.atLine(lineAt(text, damaged))
                    .invalid(
                            "This line is not UTF-8 or UTF-16. The file may be in an encoding such as Windows-1252.",
                            "Save it as UTF-8.");
        }
        return text;
    }

    private static int lineAt(String text, int index) {
        return 1
                + (int) text.chars()
                        .limit(Math.max(index, 0))
                        .filter(c -> c == '\n')
                        .count();
    }

    private static InvalidRuleSetException syntaxError(MarkedYamlEngineException e, String text, Place file) {
        int problemLine = lineOf(e.getProblemMark());
        // An unclosed quote or a missing colon is noticed only further down.
        boolean scanning = e.getContext() != null && e.getContext().startsWith("while scanning");
        int line = scanning && e.getContextMark().isPresent() ? lineOf(e.getContextMark()) : problemLine;
        // After a colon, a no-break space makes the line one word, which is wrong only once the next has a colon too.
        if (line > 1 && lineIn(text, line - 1).contains(":\u00A0")) {
            line--;
        }
        String typed = lineIn(text, line);
        return file.atLine(line).invalid("This is not valid YAML: " + relay(e.getProblem()) + ".", remedyFor(typed));
    }

    private static String lineIn(String text, int number) {
        return text.lines().skip(Math.max(number - 1, 0)).findFirst().orElse("");
    }

    private static String remedyFor(String line) {
        if (line.indexOf('\t') >= 0) {
            return "Use spaces, not tabs.";
        }
        if (line.indexOf('\u00A0') >= 0) {
            return "Replace the no-break space on this line with an ordinary one.";
        }
        if (line.startsWith("```")) {
            return "Remove the Markdown fence.";
        }
        if (line.contains("tags: *")) {
            return "Write tags: '*' with the quotes, or leave tags out.";
        }
        if (line.contains("sql:")) {
            return "If the selector starts with a quote or holds ': ', write 'sql: >-' and indent it on the next line.";
        }
        return "Check the indentation, colons and quotes on this line and the one before.";
    }

    private static int lineOf(Optional<Mark> mark) {
        return mark.map(at -> at.getLine() + 1).orElse(0);
    }

    /** The library lets the JDK's own exceptions out for some text, such as the escape of a code point beyond Unicode. */
    private Event next() {
        try {
            Event event = events.next();
            lastLine = lineOf(event.getEndMark());
            return event;
        } catch (YamlEngineException explained) {
            throw explained;
        } catch (RuntimeException unexplained) {
            throw file.atLine(lastLine)
                    .invalid(
                            "This line or the next is not valid YAML: " + relay(unexplained.getMessage()) + ".",
                            "Check each backslash between double quotes, or use single quotes.");
        }
    }

    private Node document() {
        List<Node> documents = new ArrayList<>();
        for (Event event = next(); event.getEventId() != Event.ID.StreamEnd; event = next()) {
            if (event instanceof NodeEvent start) {
                Node node = node(start, 1);
                // A closing "---" starts a second document that holds nothing.
                if (!(node instanceof Node.Scalar scalar && scalar.text().isEmpty())) {
                    documents.add(node);
                }
            }
            if (documents.size() > 1) {
                throw file.atLine(documents.get(1).line())
                        .invalid("A second YAML document starts here.", "Put every rule under one 'rules:' key.");
            }
        }
        if (documents.isEmpty()) {
            throw file.invalid("It is empty.", "Write 'rules:' and list at least one rule under it.");
        }
        return documents.get(0);
    }

    private Node node(NodeEvent event, int depth) {
        Place place = file.atLine(lineOf(event.getStartMark()));
        if (depth > MAX_DEPTH) {
            throw place.invalid("It is nested more than " + MAX_DEPTH + " levels deep.", "A rule set needs five.");
        }
        if (event instanceof AliasEvent alias) {
            return expand(alias.getAlias().getValue(), place);
        }
        if (++values > LIMIT.values()) {
            throw SizeLimit.tooMany(place, LIMIT.values(), "YAML values");
        }
        long sizeBefore = expandedSize;
        Node node;
        if (event instanceof ScalarEvent scalar) {
            refuseTag(scalar.getTag(), place);
            grow(scalar.getValue().length() + 1L, place);
            node = new Node.Scalar(
                    place.line(),
                    scalar.getValue(),
                    scalar.isPlain() && scalar.getTag().isEmpty());
        } else {
            refuseTag(((CollectionStartEvent) event).getTag(), place);
            grow(1, place);
            List<Node> children = children(depth + 1);
            node = event.getEventId() == Event.ID.SequenceStart
                    ? new Node.Sequence(place.line(), children)
                    : mapping(place.line(), children);
        }
        event.getAnchor()
                .ifPresent(name -> anchors.put(name.getValue(), new Anchored(node, expandedSize - sizeBefore)));
        return node;
    }

    private List<Node> children(int depth) {
        List<Node> children = new ArrayList<>();
        while (next() instanceof NodeEvent child) {
            children.add(node(child, depth));
        }
        return children;
    }

    private Node.Mapping mapping(int line, List<Node> keysAndValues) {
        List<Node.Entry> entries = new ArrayList<>();
        for (int i = 0; i < keysAndValues.size(); i += 2) {
            if (!(keysAndValues.get(i) instanceof Node.Scalar key)) {
                throw file.atLine(keysAndValues.get(i).line())
                        .invalid("A key must be text.", "Put a value that starts with { or [ in quotes.");
            }
            // Every rule repeats the same few keys.
            entries.add(new Node.Entry(key.text().intern(), key.line(), keysAndValues.get(i + 1)));
        }
        return new Node.Mapping(line, List.copyOf(entries));
    }

    private Node expand(String alias, Place place) {
        Anchored anchored = anchors.get(alias);
        if (anchored == null) {
            throw place.invalid(
                    Printable.quote("*" + alias) + " is an alias, and no complete value above has that anchor.",
                    "Define the anchor first, or put text that starts with * in quotes.");
        }
        grow(anchored.size(), place);
        return anchored.node();
    }

    private void grow(long size, Place place) {
        expandedSize += size;
        if (expandedSize > LIMIT.characters()) {
            throw place.invalid(
                    "Its aliases expand it to more than " + LIMIT.characters() + " characters.", "Use fewer aliases.");
        }
    }

    /** YAML reads {@code tags: !paid} as a typed empty value, which would select everything. */
    private static void refuseTag(Optional<String> tag, Place place) {
        if (tag.isPresent() && !tag.get().equals("tag:yaml.org,2002:str")) {
            throw place.invalid(
                    "YAML reads " + Printable.quote(tag.get()) + " as a type, and rule sets have none.",
                    "To negate, use NOT in sql. Put text that starts with ! in quotes.");
        }
    }

    /** What the YAML library says, which may quote the file. */
    private static String relay(@Nullable String problem) {
        return Printable.line(String.valueOf(problem), 200);
    }
}
