import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import siphon.exam.Exam;
import siphon.jit.MethodId;
import siphon.jit.MethodInfo;
import siphon.jit.Questions;

/// The VM's own tables say what each call runs. The classes are in Hierarchies.java, north/ and south/.
class Tests {
    private static final List<String> CLASSES = List.of("Animal", "Bird", "Duck", "Mallard");
    private static final List<String> PACKAGES = List.of("north/Base", "north/Opener", "south/Stranger", "north/Returner");
    private static final List<String> INTERFACES = List.of("Knight", "Duke", "Squire", "Peasant");
    private static final List<String> LIBRARY = List.of(
            "java/util/ArrayList",
            "java/util/LinkedHashMap",
            "java/util/HashMap$KeySet",
            "java/lang/StringBuilder",
            "java/io/PrintStream");

    private final Exam exam;
    private final Questions vm;
    private final Map<Class<?>, JavaClass> described = new HashMap<>();
    private final Map<JavaClass, List<JavaMethod>> instanceMethods = new HashMap<>();
    private final Map<JavaMethod, MethodId> ids = new HashMap<>();
    private final Map<Integer, JavaMethod> byIndex = new HashMap<>();

    private Tests(Exam exam) {
        this.exam = exam;
        this.vm = exam.vm();
    }

    static void classes(Exam exam) {
        new Tests(exam).compareChoices(CLASSES);
    }

    static void interfaces(Exam exam) {
        var tests = new Tests(exam);
        tests.compareChoices(INTERFACES);
        tests.compareChoices(LIBRARY);
    }

    static void packages(Exam exam) {
        new Tests(exam).compareChoices(PACKAGES);
    }

    static void overriding(Exam exam) {
        var tests = new Tests(exam);
        tests.compareOverridden(CLASSES);
        tests.compareOverridden(PACKAGES);
        tests.compareOverridden(LIBRARY);
    }

    /// Tries each method of each supertype.
    private void compareChoices(List<String> receivers) {
        for (String name : receivers) {
            JavaClass receiver = describe(vm.mirror(exam.class_(name)));
            for (JavaClass supertype : addSupertypes(receiver, new LinkedHashSet<>())) {
                for (JavaMethod resolved : instanceMethods.get(supertype)) {
                    String question = "what a call of " + resolved + " runs on a " + receiver;
                    exam.step("asking " + question);
                    exam.expect(Selection.choose(receiver, resolved), selected(receiver, resolved), "%s", question);
                }
            }
        }
    }

    /// A method overrides those in whose place it runs.
    private void compareOverridden(List<String> names) {
        for (String name : names) {
            JavaClass type = describe(vm.mirror(exam.class_(name)));
            var replaced = new HashMap<JavaMethod, List<JavaMethod>>();
            for (JavaClass superclass : type.superclasses().subList(1, type.superclasses().size())) {
                for (JavaMethod above : instanceMethods.get(superclass)) {
                    replaced.computeIfAbsent(selected(type, above), _ -> new ArrayList<>()).add(above);
                }
            }
            for (JavaMethod method : instanceMethods.get(type)) {
                exam.step("asking what " + method + " overrides");
                List<JavaMethod> expected = replaced.getOrDefault(method, List.of());
                exam.expect(List.copyOf(Selection.overridden(method)), expected, "what %s overrides", method);
            }
        }
    }

    private JavaMethod selected(JavaClass receiver, JavaMethod resolved) {
        return byIndex.get(vm.select(vm.classId(receiver.mirror()), ids.get(resolved)).orElseThrow().index());
    }

    private static Set<JavaClass> addSupertypes(JavaClass type, Set<JavaClass> supertypes) {
        for (JavaClass superclass : type.superclasses()) {
            supertypes.add(superclass);
            for (JavaClass implemented : superclass.interfaces()) {
                addSupertypes(implemented, supertypes);
            }
        }
        return supertypes;
    }

    private JavaClass describe(Class<?> mirror) {
        if (described.containsKey(mirror)) {
            return described.get(mirror);
        }
        var interfaces = new ArrayList<JavaClass>();
        for (Class<?> implemented : mirror.getInterfaces()) {
            interfaces.add(describe(implemented));
        }
        Class<?> parent = mirror.getSuperclass();
        Optional<JavaClass> superclass = parent == null ? Optional.empty() : Optional.of(describe(parent));
        var type = new JavaClass(mirror, mirror.isInterface(), superclass, interfaces);
        described.put(mirror, type);
        instanceMethods.put(type, new ArrayList<>());
        for (MethodId id : exam.methods(vm.classId(mirror))) {
            MethodInfo info = vm.method(id);
            JavaMethod method = type.declare(info.name(), info.descriptor(), info.accessFlags().bits());
            ids.put(method, id);
            byIndex.put(id.index(), method);
            if (!method.isStatic() && !info.name().equals("<init>")) {
                instanceMethods.get(type).add(method);
            }
        }
        return type;
    }
}
