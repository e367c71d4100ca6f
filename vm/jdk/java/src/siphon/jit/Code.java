package siphon.jit;

import java.util.List;

/// The instructions of a method (JVMS 4.7.3).
///
/// @param method whose they are
/// @param maxStack the most slots that its operand stack has
/// @param maxLocals the slots of its local variables, with its parameters
/// @param end its size in bytes, and so the bci after the last instruction
/// @param exceptionTable its handlers, in the order in which they are tried
public record Code(MethodId method, int maxStack, int maxLocals, int end, List<ExceptionHandler> exceptionTable) {
    /// An instruction in its place.
    ///
    /// @param bci its *bytecode index*: its offset in bytes
    /// @param instruction what it does
    /// @param next the bci of the instruction after it
    public record At(int bci, Instruction instruction, int next) {}

    /// An entry of the exception table.
    ///
    /// @param start the first bci that it covers
    /// @param end the bci after the last
    /// @param handler the bci to go to
    /// @param catchType the index in the constant pool of the class that it catches, or 0 for any
    public record ExceptionHandler(int start, int end, int handler, int catchType) {
        /// Whether an exception at `bci` may go here.
        public boolean covers(int bci) {
            return start <= bci && bci < end;
        }
    }

    /// Says which variable of the source a slot holds, in one stretch of the code (JVMS 4.7.13).
    ///
    /// @param start the first bci at which it has a value
    /// @param end the bci just past its scope
    /// @param name as in the source, where several variables may have the same
    /// @param descriptor its type (JVMS 4.3.2), such as `I` or `[B`
    /// @param slot a long or a double takes the next one too
    public record LocalVariable(int start, int end, String name, String descriptor, int slot) {
        /// Whether the slot holds this variable before the instruction at `bci`.
        public boolean covers(int bci) {
            return start <= bci && bci < end;
        }
    }

    /// The parameters and the other local variables. There are none unless the class was compiled with `-g`.
    public List<LocalVariable> localVariables() {
        return Bytecode.localVariables(method);
    }

    /// Those that can be reached, in order.
    public List<At> instructions() {
        return Bytecode.instructions(method);
    }

    /// The instruction that starts at `bci`.
    public At instructionAt(int bci) {
        return Bytecode.instructionAt(method, bci);
    }

    /// The same as `javap` would show it, such as `iload_0`.
    public String instructionText(int bci) {
        return Bytecode.instructionText(method, bci);
    }
}
