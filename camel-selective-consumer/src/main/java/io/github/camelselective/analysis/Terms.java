package io.github.camelselective.analysis;

import io.github.camelselective.selector.eval.Values;
import io.github.camelselective.selector.tree.Condition;
import io.github.camelselective.selector.tree.Operand;
import io.github.camelselective.selector.tree.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Takes operands apart, and puts them together again. */
final class Terms {
    private Terms() {}

    static boolean isInput(Operand operand) {
        return operand instanceof Operand.Header || operand instanceof Operand.BodyField;
    }

    /** The headers, body fields and literals in the operand, as often as they appear. */
    static List<Operand> leaves(Operand operand) {
        List<Operand> leaves = new ArrayList<>();
        replace(operand, leaf -> {
            leaves.add(leaf);
            return leaf;
        });
        return leaves;
    }

    static boolean isConstant(Operand operand) {
        return operand instanceof Operand.Literal || leaves(operand).stream().noneMatch(Terms::isInput);
    }

    static boolean isNumeric(Operand operand) {
        return operand instanceof Operand.Whole
                || operand instanceof Operand.Decimal
                || operand instanceof Operand.Arithmetic
                || operand instanceof Operand.Negate;
    }

    static Condition.Compare mirrored(Condition.Compare compare) {
        return new Condition.Compare(
                /* left= */ compare.right(), compare.operator().mirrored(), /* right= */ compare.left());
    }

    static Operand replace(Operand operand, UnaryOperator<Operand> leaf) {
        if (operand instanceof Operand.Arithmetic chain) {
            Operand first = replace(chain.first(), leaf);
            List<Operand.Arithmetic.Step> steps = new ArrayList<>();
            for (Operand.Arithmetic.Step step : chain.steps()) {
                steps.add(new Operand.Arithmetic.Step(step.operator(), replace(step.operand(), leaf)));
            }
            return new Operand.Arithmetic(first, steps);
        }
        if (operand instanceof Operand.Negate negate) {
            return new Operand.Negate(replace(negate.value(), leaf));
        }
        if (operand instanceof Operand.ChangeCase changeCase) {
            return new Operand.ChangeCase(replace(changeCase.value(), leaf), changeCase.upper());
        }
        return leaf.apply(operand);
    }

    /**
     * Whether the operand is one input, under arithmetic with literals that never changes direction as the input grows.
     * Rounding keeps that, and so does overflow, which leaves one unbroken range of inputs with a result.
     */
    static boolean isMonotone(Operand operand) {
        if (operand instanceof Operand.Negate negate) {
            return isMonotone(negate.value());
        }
        if (!(operand instanceof Operand.Arithmetic chain)) {
            return isInput(operand);
        }
        Operand.Arithmetic.Step second = chain.steps().get(0);
        boolean starts = isNonZero(chain.first())
                ? second.operator() != Operator.DIVIDE && isMonotone(second.operand())
                : isNonZero(second.operand()) && isMonotone(chain.first());
        return starts
                && chain.steps().stream().noneMatch(step -> step.operator() == Operator.REMAINDER)
                && chain.steps().stream().skip(1).allMatch(step -> isNonZero(step.operand()));
    }

    /** The positive {@code n} of {@code input % n}, and 0 for any other operand. */
    static long modulus(Operand operand) {
        return operand instanceof Operand.Arithmetic chain
                        && isInput(chain.first())
                        && chain.steps().size() == 1
                        && chain.steps().get(0).operator() == Operator.REMAINDER
                        && chain.steps().get(0).operand() instanceof Operand.Whole whole
                ? Math.max(0, whole.value())
                : 0;
    }

    // Zero times infinity is NaN.
    private static boolean isNonZero(Operand operand) {
        return operand instanceof Operand.Literal literal
                && Values.of(literal) instanceof Number number
                && number.doubleValue() != 0;
    }
}
