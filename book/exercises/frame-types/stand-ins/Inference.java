import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import siphon.jit.Code;
import siphon.jit.ConstantPool;
import siphon.jit.MethodId;
import siphon.jit.MethodInfo;

/// Leads to the work in Rust, through the native in tests.rs.
public class Inference {
    private static final Type[] TYPES = Type.values();

    public static Map<Integer, Slots> infer(MethodInfo method, Code code, ConstantPool pool) {
        var frames = new HashMap<Integer, Slots>();
        List<int[]> rows = rows(code.method());
        for (int i = 0; i < rows.size(); i += 3) {
            frames.put(rows.get(i)[0], new Slots(types(rows.get(i + 1)), types(rows.get(i + 2))));
        }
        return frames;
    }

    /// Three for each frame: its bci, and the ordinals of the types of its locals and of its stack.
    private static native List<int[]> rows(MethodId method);

    private static List<Type> types(int[] ordinals) {
        var types = new ArrayList<Type>();
        for (int ordinal : ordinals) {
            types.add(TYPES[ordinal]);
        }
        return types;
    }
}
