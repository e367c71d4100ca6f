package siphon.jit;

import java.util.List;
import java.util.Optional;

/// The natives behind [Code], [FrameTypes], [ConstantPool] and [Descriptor]. A record cannot have any itself.
final class Bytecode {
    private Bytecode() {}

    static native List<Code.At> instructions(MethodId method);

    static native Code.At instructionAt(MethodId method, int bci);

    static native String instructionText(MethodId method, int bci);

    static native List<Code.LocalVariable> localVariables(MethodId method);

    static native int stackHeight(MethodId method, int bci);

    static native boolean isBlockStart(MethodId method, int bci);

    static native boolean isLoopHeader(MethodId method, int bci);

    static native Frame frameAt(MethodId method, int bci);

    static native String className(MethodId method, int index);

    static native ConstantPool.Member member(MethodId method, int index);

    static native String descriptorOf(MethodId method, int index);

    static native Optional<Kind> loadableKind(MethodId method, int index);

    static native List<BasicType> parameters(String descriptor);

    static native Optional<BasicType> returnType(String descriptor);
}
