// Annotations in every place, and the proxies that implement them.
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

@Annotations.Tag(name = "class", numbers = {1, 2}, type = int[].class)
public class Annotations {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Tag {
        String name();
        long[] numbers() default {};
        Class<?> type() default void.class;
        ElementType kind() default ElementType.FIELD;
        double weight() default 0.5;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Unit { char value(); }

    static class Child extends Annotations {}
    record Point(@Tag(name = "component") int x) {}

    interface Service {
        @Tag(name = "method")
        @Unit('m') long measure(@Tag(name = "parameter") int a, double b);
        default String greet() { return "default"; }
        void fail();
    }

    static void show(Tag tag) {
        System.out.println(List.of(tag.name(), Arrays.toString(tag.numbers()), tag.type(), tag.kind(), tag.weight()));
    }

    public static void main(String[] args) throws Exception {
        Method measure = Service.class.getMethod("measure", int.class, double.class);
        show(Child.class.getAnnotation(Tag.class));
        show(measure.getAnnotation(Tag.class));
        show((Tag) measure.getParameterAnnotations()[0][0]);
        show(Point.class.getRecordComponents()[0].getAnnotation(Tag.class));
        show(Point.class.getDeclaredField("x").getAnnotation(Tag.class));
        System.out.println(measure.getAnnotatedReturnType());
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.isDefault()) return InvocationHandler.invokeDefault(proxy, method, arguments);
            if (arguments == null) throw new Exception(method.getName());
            return (long) ((int) arguments[0] * (double) arguments[1]);
        };
        var service = (Service) Proxy.newProxyInstance(Service.class.getClassLoader(),
                new Class<?>[] {Service.class}, handler);
        long sum = 0;
        for (int i = 0; i < 80; i++) sum += service.measure(i, 2.5);
        System.out.println(List.of(sum, service.greet()));
        try {
            service.fail();
        } catch (UndeclaredThrowableException e) {
            System.out.println(e.getCause());
        }
    }
}
