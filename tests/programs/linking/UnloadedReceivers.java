// A hot call keeps meeting classes that are then unloaded. Its arguments have the bits of every kind of NaN.
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;

public class UnloadedReceivers {
    public interface Mix {
        long of(int a, long b, int c, float d, int e, Object f, double g, int h);
    }

    public static class Visitor implements Mix {
        public long of(int a, long b, int c, float d, int e, Object f, double g, int h) {
            return a + 3 * b + 5L * c + (long) (d + g) + 7L * e + (f == null ? 0 : 11) + 13L * h;
        }
    }

    static long repeat(Mix mix) {
        long sum = 0;
        for (int i = 0; i < 700_000; i++) {
            sum = sum * 31 + mix.of(i, sum, 0x7f800001 + i, 2, 0xffc00000 - i, i % 2 == 0 ? mix : null, i, 0x7fffffff - i);
        }
        return sum;
    }

    static WeakReference<Class<?>> visit(byte[] bytes) throws Exception {
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        System.out.println(repeat((Mix) hidden.getConstructor().newInstance()));
        return new WeakReference<>(hidden);
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = UnloadedReceivers.class.getResourceAsStream("UnloadedReceivers$Visitor.class").readAllBytes();
        int unloaded = 0;
        for (int round = 0; round < 8; round++) {
            var visitor = visit(bytes);
            if (round % 4 == 3) {
                System.gc();
                unloaded += visitor.refersTo(null) ? 1 : 0;
            }
        }
        System.out.println(unloaded);
    }
}
