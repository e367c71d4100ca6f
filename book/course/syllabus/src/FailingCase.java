/// The debugger stops here, just before the step at which the test failed.
///
/// Step into the case, or set a breakpoint in your code and continue.
///
/// If the step runs what your tier or pass has compiled, your code has
/// run already. Read its Wasm in the Compilation view. Or set a breakpoint
/// in your code, and choose "Run to… back to the last breakpoint".
class FailingCase {
    static void comesNext(String step) {
        return;
    }
}
