// Runs one round of a workload and prints its checksum: java -cp OUT OneRound NAME.
import java.util.function.LongSupplier;

public final class OneRound {
    public static void main(String[] args) throws ReflectiveOperationException {
        var workload = (LongSupplier) Class.forName(args[0]).getConstructor().newInstance();
        System.out.println(workload.getAsLong());
    }
}
