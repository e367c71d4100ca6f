import static java.lang.constant.ConstantDescs.*;

import boot.Counts;
import java.lang.classfile.*;
import java.lang.classfile.instruction.LineNumber;
import java.lang.constant.*;
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;

/// Counts how often each line runs, in the classes whose names start with one of its options.
public class Coverage implements ClassFileTransformer {
    private final String[] prefixes;
    private final List<String> lines = new ArrayList<>();

    private Coverage(String[] prefixes) {
        this.prefixes = prefixes;
    }

    public static void premain(String options, Instrumentation instrumentation) {
        System.out.println("can redefine: " + instrumentation.isRedefineClassesSupported() + instrumentation.isRetransformClassesSupported());
        System.out.println("resource: " + (ClassLoader.getPlatformClassLoader().getResource("boot/Counts.class") != null));
        Coverage coverage = new Coverage(options.split(","));
        Runtime.getRuntime().addShutdownHook(new Thread(coverage::report));
        instrumentation.addTransformer(coverage);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        for (String prefix : prefixes) {
            if (name != null && name.startsWith(prefix)) return addProbes(name, bytes);
        }
        return null;
    }

    private synchronized byte[] addProbes(String name, byte[] bytes) {
        ClassFile files = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())));
        return files.transformClass(files.parse(bytes), ClassTransform.transformingMethodBodies((code, element) -> {
            code.with(element);
            if (element instanceof LineNumber line) {
                code.loadConstant(lines.size()).invokestatic(ClassDesc.of("boot.Counts"), "hit", MethodTypeDesc.of(CD_void, CD_int));
                lines.add(name + ":" + line.line());
            }
        }));
    }

    private synchronized void report() {
        Map<String, Long> counts = new TreeMap<>();
        for (int probe = 0; probe < lines.size(); probe++) counts.merge(lines.get(probe), Counts.HITS[probe], Long::sum);
        counts.forEach((line, count) -> System.out.println(line + " " + count));
    }
}
