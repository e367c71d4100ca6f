import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Makes one call, and asks your code about it. Change the classes to try other cases.
public class Main {
    static class Animal {
        String sound() {
            return "Animal::sound";
        }
    }

    static class Dog extends Animal {
        @Override
        String sound() {
            return "Dog::sound";
        }
    }

    static class Puppy extends Dog {}

    private static final Map<Class<?>, JavaClass> DESCRIBED = new HashMap<>();

    public static void main(String[] args) {
        Animal rex = new Puppy();
        System.out.println("The VM runs " + rex.sound());

        JavaMethod resolved = describe(Animal.class).declaredMethod("sound", "()Ljava/lang/String;").orElseThrow();
        JavaMethod chosen = Selection.choose(describe(rex.getClass()), resolved);
        System.out.println("You choose " + chosen + ", which overrides " + Selection.overridden(chosen));
    }

    private static JavaClass describe(Class<?> type) {
        if (!DESCRIBED.containsKey(type)) {
            Optional<JavaClass> superclass = Optional.ofNullable(type.getSuperclass()).map(Main::describe);
            List<JavaClass> interfaces = Arrays.stream(type.getInterfaces()).map(Main::describe).toList();
            var described = new JavaClass(type, type.isInterface(), superclass, interfaces);
            for (Method method : type.getDeclaredMethods()) {
                MethodType methodType = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
                described.declare(method.getName(), methodType.descriptorString(), method.getModifiers());
            }
            DESCRIBED.put(type, described);
        }
        return DESCRIBED.get(type);
    }
}
