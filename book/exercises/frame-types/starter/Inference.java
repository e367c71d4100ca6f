import java.util.*;
import siphon.jit.*;
import siphon.jit.Instruction.*;

/// Finds the type of each slot before each instruction.
public class Inference {
    /// The slots before each reachable instruction, by bci.
    public static Map<Integer, Slots> infer(MethodInfo method, Code code, ConstantPool pool) {
        var frames = new HashMap<Integer, Slots>();
        frames.put(0, atEntry(method, code));
        // To do: go on from there. See Code.instructionAt, Instruction.fallsThrough and Instruction.branchTargets.
        return frames;
    }

    private static Slots atEntry(MethodInfo method, Code code) {
        var locals = new ArrayList<Type>();
        // To do: first come any receiver, and then Descriptor.parameters(method.descriptor()).
        while (locals.size() < code.maxLocals()) {
            locals.add(Type.UNUSABLE);
        }
        return new Slots(locals, new ArrayList<>());
    }
}
