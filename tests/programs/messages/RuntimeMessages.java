// The wording of the exceptions that the VM and its natives throw.
import java.lang.reflect.Array;

public class RuntimeMessages {
    static Object fail(int which, Object text, int[] ints, Object[] numbers) throws Exception {
        switch (which) {
            case 0: return ints[3];
            case 1: return (Integer) text;
            case 2: return (RuntimeMessages) text;
            case 3: return (Runnable) (Object) new RuntimeMessages();
            case 4: return (long[]) (Object) ints;
            case 5: return numbers[0] = ints;
            case 6: return 1L % ints[0];
            case 7: return new Object[-which];
            case 8: return new RuntimeMessages().clone();
            case 9: return Class.forName("no.such.Type");
            case 10: return Class.forName("java/lang/String");
            case 11: return Array.getInt(numbers, 0);
            case 12: System.arraycopy(ints, -1, ints, 0, 1); break;
            case 13: System.arraycopy(ints, 0, ints, 2, 2); break;
            case 14: System.arraycopy(numbers, 0, numbers, 0, -1); break;
            case 15: System.arraycopy(ints, 0, new long[3], 0, 1); break;
            case 16: System.arraycopy(ints, 0, numbers, 0, 1); break;
            case 17: System.arraycopy(text, 0, ints, 0, 1); break;
            case 18: System.arraycopy(new Object[] {text}, 0, numbers, 0, 1); break;
            case 19: text.wait(); break;
            case 20: Thread.sleep(-1); break;
            default: absent();
        }
        return "nothing thrown";
    }

    static native void absent();

    public static void main(String[] args) {
        for (int round = 0; round < 5; round++) {
            for (int which = 0; which <= 21; which++) {
                try {
                    System.out.println(fail(which, "text", new int[3], new Integer[1]));
                } catch (Throwable e) {
                    if (round % 4 == 0) System.out.println(e);
                }
            }
        }
    }
}
