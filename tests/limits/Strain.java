import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntUnaryOperator;

/** Hard use of one thing: `Strain KIND SIZE`. Some kinds use the classes that `Generate` writes. */
public class Strain {
    record Node(Node left, Node right, long[] payload) { }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws Exception {
        int size = Integer.parseInt(args[1]);
        System.out.println(switch (args[0]) {
            case "call" -> call(size);
            case "call-backwards" -> loadBackwards(size) + call(1);
            case "define" -> define(size);
            case "define-first" -> defineFirst(size);
            case "drop" -> drop(size);
            case "heap" -> heap(size);
            case "hoard" -> hoard(size);
            case "threads" -> threads(size);
            default -> throw new IllegalArgumentException(args[0]);
        });
    }

    static IntUnaryOperator make(Class<?> type) throws Exception {
        return (IntUnaryOperator) type.getConstructor().newInstance();
    }

    /** Calls every class's operator so many times. */
    static long call(int times) throws Exception {
        int value = 1;
        for (int i = 0; Strain.class.getResource("C" + i + ".class") != null; i++) {
            Class<?> type = Class.forName("C" + i);
            IntUnaryOperator operator = type.isInterface() ? IntUnaryOperator.identity() : make(type);
            for (int time = 0; time < times; time++) {
                value = operator.applyAsInt(value + time);
            }
        }
        return value;
    }

    /** Supertypes come first, so that no loader recurses. */
    static long loadBackwards(int count) throws Exception {
        for (int i = count - 1; i >= 0; i--) {
            Class.forName("C" + i, false, Strain.class.getClassLoader());
        }
        return count;
    }

    /** Defines, runs and keeps one class so many times. */
    static long define(int times) throws Exception {
        byte[] bytes = Strain.class.getResourceAsStream("C0.class").readAllBytes();
        List<IntUnaryOperator> kept = new ArrayList<>();
        long sum = 0;
        for (int time = 0; time < times; time++) {
            kept.add(make(new Loader().define(bytes)));
            sum += kept.getLast().applyAsInt(time);
        }
        return sum;
    }

    /** Defines so many classes, each with names of its own. Each runs, one in a hundred hot, and is dropped. */
    static long drop(int count) throws Exception {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            String name = "Dropped" + "_".repeat(3000) + i;
            byte[] bytes = ClassFile.of().build(ClassDesc.of(name), type -> type
                    .withInterfaceSymbols(ClassDesc.of(IntUnaryOperator.class.getName()))
                    .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC,
                            code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                    .withMethodBody("applyAsInt", MethodTypeDesc.of(CD_int, CD_int), ClassFile.ACC_PUBLIC,
                            code -> code.ldc(name).invokevirtual(CD_String, "length", MethodTypeDesc.of(CD_int)).ireturn()));
            IntUnaryOperator operator = make(i % 2 == 0 ? new Loader().define(bytes)
                    : MethodHandles.lookup().defineHiddenClass(bytes, false).lookupClass());
            for (int call = i % 101 == 0 ? 5000 : 1; call > 0; call--) {
                sum += operator.applyAsInt(call);
            }
        }
        return sum;
    }

    /** Likewise, but no copy runs before all have been defined. */
    static long defineFirst(int times) throws Exception {
        byte[] bytes = Strain.class.getResourceAsStream("C0.class").readAllBytes();
        List<IntUnaryOperator> operators = new ArrayList<>();
        while (operators.size() < times) {
            operators.add(make(new Loader().define(bytes)));
        }
        return operators.stream().mapToLong(operator -> operator.applyAsInt(1)).sum();
    }

    /** Keeps trees of about a megabyte each, and replaces each of them twice. */
    static long heap(int megabytes) {
        Node[] trees = new Node[megabytes];
        for (int i = 0; i < 3 * megabytes; i++) {
            trees[i % megabytes] = tree(14);
        }
        return Arrays.stream(trees).mapToLong(Strain::count).sum();
    }

    /** Lets go of nothing until it has run out of memory so many times. */
    static long hoard(int times) {
        Node list = null;
        for (int failures = 0; failures < times; ) {
            try {
                list = new Node(list, null, new long[500]);
            } catch (OutOfMemoryError e) {
                failures++;
            }
        }
        list = null;
        return count(tree(14));
    }

    static Node tree(int depth) {
        return depth == 0 ? null : new Node(tree(depth - 1), tree(depth - 1), new long[3]);
    }

    static long count(Node node) {
        return node == null ? 0 : node.payload.length + count(node.left) + count(node.right);
    }

    /** All are alive at once. Some stacks grow, all contend for one monitor, and every other thread ends late. */
    static long threads(int count) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(count), early = new CountDownLatch(1), late = new CountDownLatch(1);
        long[] sum = {0};
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int number = i;
            threads.add(Thread.ofPlatform().daemon().start(() -> {
                try {
                    long depth = descend(number % 8 == 0 ? 200 : 1);
                    started.countDown();
                    (number % 2 == 0 ? early : late).await();
                    synchronized (sum) {
                        sum[0] += depth + new byte[1000].length;
                        Thread.yield();
                    }
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }));
        }
        started.await();
        early.countDown();
        for (int i = 0; i < count; i += 2) {
            threads.get(i).join();
        }
        late.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        return sum[0];
    }

    static long descend(int depth) {
        return depth == 0 ? 0 : 1 + descend(depth - 1);
    }
}
