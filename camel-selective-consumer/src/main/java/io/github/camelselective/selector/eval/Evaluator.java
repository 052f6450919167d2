package io.github.camelselective.selector.eval;

import io.github.camelselective.selector.Internal;
import io.github.camelselective.selector.MessageView;
import io.github.camelselective.selector.UnreadableMessageException;
import io.github.camelselective.selector.eval.Operands.Unread;
import io.github.camelselective.selector.eval.Operands.Unreadable;
import io.github.camelselective.selector.tree.Condition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tree compiled for evaluation.
 *
 * <p>It is tested first without the body. Only if that leaves the answer open is the body read, once, and the test
 * repeated. So the order of the terms decides neither whether the body is read nor whether a broken one matters.
 */
@Internal
public final class Evaluator {
    private final Check root;
    private final Branch start;
    private final BodyPaths paths;

    /** Takes the paths to ask the body for, which include the tree's own. */
    public Evaluator(Condition tree, boolean strict, BodyPaths paths) {
        this.paths = paths;
        this.root = compile(tree, Truth.TRUE, strict);
        this.start = Branch.link(root, Branch.ACCEPT, Branch.REJECT);
    }

    /**
     * Compiles the question whether a condition's truth is among the accepted ones. For example {@code NOT (a OR b)} is
     * true when {@code a OR b} is false, which is when all of "a is false" and "b is false" hold.
     */
    private static Check compile(Condition condition, int accepted, boolean strict) {
        boolean acceptsTrue = (accepted & Truth.TRUE) != 0;
        if (condition instanceof Condition.Constant constant) {
            return new Junction(List.of(), constant.value() == acceptsTrue);
        }
        if (condition instanceof Condition.And and) {
            return junction(and.terms(), acceptsTrue, accepted, strict);
        }
        if (condition instanceof Condition.Or or) {
            return junction(or.terms(), !acceptsTrue, accepted, strict);
        }
        if (condition instanceof Condition.Not not) {
            return compile(not.term(), accepted ^ (Truth.TRUE | Truth.FALSE), strict);
        }
        if (condition instanceof Condition.IsTrue isTrue) {
            return compile(isTrue.term(), acceptsTrue ? Truth.TRUE : Truth.FALSE | Truth.UNKNOWN, strict);
        }
        return new Leaf(condition, accepted, strict);
    }

    private static Check junction(List<Condition> terms, boolean all, int accepted, boolean strict) {
        List<Check> checks = new ArrayList<>(terms.size());
        for (Condition term : terms) {
            checks.add(compile(term, accepted, strict));
        }
        return new Junction(checks, all);
    }

    public boolean matches(MessageView message) {
        Branch end = start.follow(message);
        return end == Branch.UNDECIDED ? settle(message) : end == Branch.ACCEPT;
    }

    private boolean settle(MessageView message) {
        Object body = bodyIfNeeded(message);
        int answer = root.test(message, body);
        if (answer == Check.UNREADABLE) {
            throw Explanation.failure(root, message, body);
        }
        return answer == Check.YES;
    }

    public String whyNot(MessageView message) {
        return Explanation.of(root, message, bodyIfNeeded(message));
    }

    private @Nullable Object bodyIfNeeded(MessageView message) {
        if (root.test(message, Unread.BODY) != Check.NEEDS_BODY) {
            return Unread.BODY;
        }
        try {
            return message.body(paths);
        } catch (UnreadableMessageException e) {
            return new Unreadable(e);
        }
    }
}
