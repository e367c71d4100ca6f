/// Where the debugger stops, just before the test takes the step at which it has failed.
class FailingCase {
    static void comesNext(String step) {
        return; // Step into the case from here, or set a breakpoint in your code and continue.
    }
}
