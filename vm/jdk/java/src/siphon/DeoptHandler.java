package siphon;

import java.lang.reflect.Method;

/** Runs in place of the rest of a deoptimized method. See {@link Vm#onDeoptimize}. */
@FunctionalInterface
public interface DeoptHandler {
    /**
     * Gives what the method's caller gets, boxed. The frame's locks are released afterwards.
     *
     * @param bci the instruction that would have run next
     * @param values the boxed locals, operands and locked objects, in that order. A long or a double comes once, a
     *     local that is not read again is null, and a boolean, byte, char or short is an {@code Integer}.
     * @param locals how many of the values are locals
     * @param stack how many are operands
     * @param locks how many are locked objects
     */
    Object handle(Method method, int bci, Object[] values, int locals, int stack, int locks);
}
