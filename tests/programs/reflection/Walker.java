// StackWalker, over more frames than one batch holds, and through reflection.
import java.lang.StackWalker.*;
import java.util.*;

public class Walker {
    static final StackWalker WALKER = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    static class Callee {
        static Class<?> caller() { return WALKER.getCallerClass(); }
    }

    public static List<StackFrame> descend(int depth) {
        return depth == 0 ? WALKER.walk(frames -> frames.toList()) : descend(depth - 1);
    }

    public static void main(String[] args) throws Exception {
        for (int depth : new int[] {1, 100, 100}) {
            var frames = (List<?>) Walker.class.getMethod("descend", int.class).invoke(null, depth);
            var top = (StackFrame) frames.getFirst();
            System.out.println(List.of(frames.size(), top, frames.getLast(), top.getByteCodeIndex(),
                    top.getMethodType(), top.getDeclaringClass(), Callee.caller()));
        }
        System.out.println(Callee.class.getDeclaredMethod("caller").invoke(null));
    }
}
