package io.github.camelselective.index;

import io.github.camelselective.selector.Selector;
import io.github.camelselective.selector.tree.Condition;
import io.github.camelselective.selector.tree.Conditions;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the selectors that need no rows until the body has been read.
 *
 * <p>Of {@code type = 'order' AND body.shop = 1} and {@code type = 'order' AND body.shop = 2}, the first either fails on
 * the headers, and then so does the second, or it has the body read. So it leads, and the second follows.
 */
final class BodyRules {
    final BitSet leaders = new BitSet();
    final BitSet followers = new BitSet();

    BodyRules(List<Tree> trees) {
        Map<Selector, Integer> firstWith = new HashMap<>();
        for (int at = 0; at < trees.size(); at++) {
            Tree tree = trees.get(at);
            if (count(tree.condition(), true) == 0) {
                continue;
            }
            List<Condition> terms =
                    tree.condition() instanceof Condition.And and ? and.terms() : List.of(tree.condition());
            List<Condition> rest =
                    terms.stream().filter(term -> !needsBody(term)).toList();
            if (rest.size() < terms.size()) {
                Integer leader = firstWith.putIfAbsent(Selector.of(Conditions.and(rest), tree.strict()), at);
                if (leader != null) {
                    leaders.set(leader);
                    followers.set(at);
                }
            }
        }
    }

    private static boolean needsBody(Condition term) {
        return count(term, true) > 0 && count(term, false) == 0;
    }

    private static int count(Condition condition, boolean onBodyField) {
        int[] leaves = {0};
        Conditions.forEachLeaf(condition, leaf -> leaves[0] += Tree.isOnBodyField(leaf) == onBodyField ? 1 : 0);
        return leaves[0];
    }
}
