package siphon;

import java.lang.reflect.Method;

/** The VM fills one in, and replaces a deoptimized frame with one of the resume method that has its result type. */
final class HandledFrame {
    private DeoptHandler handler;
    private Method method;
    private int bci;
    private Object[] values;
    private int locals;
    private int stack;
    /** They are among the values too, but the handler may change those. */
    private Object[] locked;

    private HandledFrame() {
    }

    private Object handle() {
        try {
            return handler.handle(method, bci, values, locals, stack, locked.length);
        } finally {
            for (int index = locked.length - 1; index >= 0; index--) {
                unlock(locked[index]);
            }
        }
    }

    private static native void unlock(Object object);

    void resumeVoid() {
        handle();
    }

    Object resumeReference() {
        return method.getReturnType().cast(handle());
    }

    boolean resumeBoolean() {
        return (boolean) handle();
    }

    byte resumeByte() {
        return (byte) handle();
    }

    char resumeChar() {
        return (char) handle();
    }

    short resumeShort() {
        return (short) handle();
    }

    int resumeInt() {
        return (int) handle();
    }

    long resumeLong() {
        return (long) handle();
    }

    float resumeFloat() {
        return (float) handle();
    }

    double resumeDouble() {
        return (double) handle();
    }
}
