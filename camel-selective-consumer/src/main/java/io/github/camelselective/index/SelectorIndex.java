package io.github.camelselective.index;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.Selector;
import io.github.camelselective.selector.eval.BodyPaths;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds which of a list of selectors match a message. Safe to share between threads, and takes no lock.
 *
 * <p>The answers are those of asking each selector in turn, failures included. Each header is read once at most, and
 * the body once at most, when a selector's answer depends on it. Building takes about linear time.
 */
@Internal
public final class SelectorIndex {
    /** What {@link #first} gives when nothing matches. */
    public static final int NONE = -1;

    private final List<Tree> trees;
    /** Compiled on first use, as most never are. A race only compiles one twice. */
    private final @Nullable Selector[] selectors;

    private final Inputs inputs = new Inputs();
    private final BodyPaths bodyPaths;
    private final BitSet leaders;
    private final RowFinder onHeaders;
    private final @Nullable RowFinder withBody;

    SelectorIndex(List<Tree> trees) {
        this.trees = trees;
        this.bodyPaths = BodyPaths.of(trees.stream().map(Tree::condition).toList());
        this.selectors = new Selector[trees.size()];
        Axes headers = new Axes(trees, inputs, false);
        BodyRules bodyRules = new BodyRules(headers.leavesOutBody() ? trees : List.of());
        this.leaders = bodyRules.leaders;
        this.onHeaders = new RowFinder(trees, headers, bodyRules.followers);
        this.withBody =
                headers.leavesOutBody() ? new RowFinder(trees, new Axes(trees, inputs, true), new BitSet()) : null;
    }

    public static SelectorIndex of(List<Selector> selectors) {
        return new SelectorIndex(selectors.stream().map(Tree::of).toList());
    }

    /**
     * The positions of the selectors that match, in ascending order.
     *
     * @throws UnreadableMessageException if some selector's answer depends on what cannot be read
     */
    public int[] all(MessageView message) {
        Search search = search(message);
        int[] matches = new int[search.atMost()];
        int count = 0;
        for (int at = search.next(); at != NONE; at = search.next()) {
            if (search.confirm()) {
                if (count == matches.length) {
                    matches = Arrays.copyOf(matches, count + 1 + search.atMost());
                }
                matches[count++] = at;
            }
        }
        return count == matches.length ? matches : Arrays.copyOf(matches, count);
    }

    /**
     * The position of the first selector that matches, or {@link #NONE}.
     *
     * @throws UnreadableMessageException if the answer of a selector before it depends on what cannot be read
     */
    public int first(MessageView message) {
        Search search = search(message);
        int at = search.next();
        while (at != NONE && !search.confirm()) {
            at = search.next();
        }
        return at;
    }

    public int size() {
        return trees.size();
    }

    Search search(MessageView message) {
        return new Search(this, new Reading(message, inputs, bodyPaths), onHeaders, withBody);
    }

    BodyPaths bodyPaths() {
        return bodyPaths;
    }

    boolean leadsOthers(int position) {
        return leaders.get(position);
    }

    Selector selector(int position) {
        Selector selector = selectors[position];
        if (selector == null) {
            Tree tree = trees.get(position);
            selector = Selector.of(tree.condition(), tree.strict()).reading(bodyPaths);
            selectors[position] = selector;
        }
        return selector;
    }
}
