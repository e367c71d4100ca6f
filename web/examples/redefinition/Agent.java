import java.lang.classfile.*;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.instrument.*;

/// The option -XX:Agent=Agent has the VM call `premain` before `main`.
public class Agent {
    private static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    /// Redefines a class, with one constant in place of another.
    static void replace(Class<?> type, Integer from, Integer to) throws Exception {
        CodeTransform change = (code, element) -> {
            if (element instanceof ConstantInstruction load && from.equals(load.constantValue())) {
                code.loadConstant(to);
            } else {
                code.with(element);
            }
        };
        try (var stream = type.getResourceAsStream(type.getName() + ".class")) {
            ClassModel old = ClassFile.of().parse(stream.readAllBytes());
            byte[] bytes = ClassFile.of().transformClass(old, ClassTransform.transformingMethodBodies(change));
            instrumentation.redefineClasses(new ClassDefinition(type, bytes));
        }
    }
}
