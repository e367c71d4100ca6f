class Shapes {
    long total;

    long chained(long[] array, int index) {
        return total = array[index]++ + (array[0] = total++);
    }

    static int reusedSlots(boolean first) {
        if (first) {
            long wide = 1;
            return (int) wide;
        }
        int sum = 0;
        for (int i = 0; i < 3; i++) {
            if (i == 1) { double half = i / 2.0; sum += (int) half; } else { Object box = i; float f = 1; sum += (int) f; }
        }
        return sum;
    }

    static int caught(Object lock) {
        int before = 1;
        try {
            String inside = lock.toString();
            synchronized (lock) { before = inside.length(); }
        } catch (RuntimeException exception) {
            return before;
        } finally {
            before++;
        }
        return before;
    }
}
