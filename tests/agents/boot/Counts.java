package boot;

/// It is on the boot class path, so that the library's code can call it.
public class Counts {
    public static final long[] HITS = new long[1 << 16];

    public static void hit(int probe) {
        HITS[probe]++;
    }
}
