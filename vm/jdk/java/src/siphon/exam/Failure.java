package siphon.exam;

/// Ends a test. Its message is for the student.
final class Failure extends Error {
    private static final long serialVersionUID = 1;

    Failure(String message) {
        super(message);
    }

    /// What to tell the student, whatever has ended the test.
    static String describe(Throwable thrown, String step) {
        final int maxCalls = 10;
        if (thrown instanceof Failure) {
            return thrown.getMessage();
        }
        var text = new StringBuilder(step.isEmpty() ? "" : "The test was " + step + ".\n").append(thrown);
        int calls = 0;
        for (StackTraceElement call : thrown.getStackTrace()) {
            boolean isKits = call.getClassName().startsWith("siphon.") || call.getClassName().startsWith("jdk.internal.");
            if (!isKits && calls++ < maxCalls) {
                text.append("\n\tat ").append(call.getClassName()).append('.').append(call.getMethodName());
                text.append('(').append(call.getFileName()).append(':').append(call.getLineNumber()).append(')');
            }
        }
        if (thrown instanceof ExceptionInInitializerError && thrown.getCause() != null) {
            text.append("\nCaused by: ").append(describe(thrown.getCause(), ""));
        } else if (thrown instanceof LinkageError) {
            text.append("\nThe tests need the starter's public classes and methods, with the same names and types.");
        }
        return text.toString();
    }
}
