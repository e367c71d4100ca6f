// The Vector API, with shapes that do not depend on the processor.
// options: --add-modules=jdk.incubator.vector
// modes: -stress -optimizing-hot (it is all the library's code)
import static jdk.incubator.vector.VectorOperators.*;

import java.lang.foreign.*;
import java.nio.ByteOrder;
import java.util.*;
import jdk.incubator.vector.*;

public class Vectors {
    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    public static void main(String[] args) {
        int[] numbers = {3, -1, 4, 1, -5, 9, 2, 6, 5, 3, 5};
        var ints = IntVector.fromArray(IntVector.SPECIES_256, numbers, 0);
        VectorMask<Integer> big = ints.compare(GT, 2);
        show(ints.mul(2).reduceLanes(ADD), ints.abs().lanewise(LSHL, 3), ints.lanewise(BIT_COUNT), ints.lanewise(SADD, Integer.MAX_VALUE));
        show(big, big.trueCount(), big.toLong(), ints.blend(0, big), ints.compress(big), ints.expand(big), ints.slice(3), ints.withLane(1, 7));
        show(ints.rearrange(VectorShuffle.iota(ints.species(), 7, -1, true)), IntVector.fromArray(ints.species(), numbers, 0, new int[] {9, 0, 9, 1, 2, 3, 4, 5}, 0));
        show(ints.convert(I2F, 0), ints.convertShape(I2L, LongVector.SPECIES_512, 0), ints.reinterpretAsBytes().reduceLanes(XOR), ints.reinterpretAsShorts().max((short) 2));

        var doubles = DoubleVector.fromArray(DoubleVector.SPECIES_128, new double[] {4, 0.25}, 0);
        show(doubles.sqrt(), doubles.fma(2, 1), doubles.pow(2), doubles.sub(doubles).lanewise(COS), doubles.div(0).test(IS_INFINITE));
        try (var arena = Arena.ofConfined()) {
            MemorySegment segment = arena.allocate(32);
            ints.intoMemorySegment(segment, 0, ByteOrder.BIG_ENDIAN, big);
            show(LongVector.fromMemorySegment(LongVector.SPECIES_256, segment, 0, ByteOrder.LITTLE_ENDIAN));
        }

        var species = IntVector.SPECIES_PREFERRED;
        int sum = 0;
        for (int index = 0; index < numbers.length; index += species.length()) {
            sum += IntVector.fromArray(species, numbers, index, species.indexInRange(index, numbers.length)).reduceLanes(ADD);
        }
        show(sum);
        for (Runnable mistake : List.<Runnable>of(() -> ints.div(0), () -> IntVector.fromArray(ints.species(), numbers, 4))) {
            try {
                mistake.run();
            } catch (RuntimeException e) {
                show(e.getClass());
            }
        }
    }
}
