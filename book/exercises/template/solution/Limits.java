import java.util.Optional;
import siphon.jit.*;

/// What this tier can compile. It declines whatever would bring in a value that no `i32` holds, so the templates that only
/// use values need not ask for their kinds.
final class Limits {
    static boolean fits(Kind kind) {
        return kind.valueType() == ValType.I32;
    }

    static void requireNoLockOrHandler(CompilerInterface vm, MethodId method) throws Declined {
        Code code = vm.body(method).orElseThrow().code();
        if (vm.method(method).accessFlags().isSynchronized() || !code.exceptionTable().isEmpty()) {
            throw new Declined("it has a lock or a handler");
        }
    }

    static void requireNarrowParameters(CompilerInterface vm, MethodId method) throws Declined {
        for (BasicType parameter : Descriptor.parameters(vm.method(method).descriptor())) {
            if (!fits(parameter.kind())) {
                throw new Declined("it takes a long, a float or a double");
            }
        }
    }

    /// What `ldc` loads, if that is an int.
    static Optional<Operand> intAt(CompilerInterface vm, MethodId method, int index) {
        if (vm.constantAt(method, index).orElse(null) instanceof Constant.Primitive number && number.kind() == Kind.INT) {
            return Optional.of(Operand.of((int) number.bits()));
        }
        return Optional.empty();
    }
}
