// Compiled code takes a call site's target for a constant, and must stop doing so the moment that it is set.
// modes: +tiered (the code that is dropped may be of either tier)
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.invoke.VolatileCallSite;

public class Retargeting {
    static final int TURNS = 600;

    static final CallSite INLINED = new MutableCallSite(giving(1));
    static final CallSite FICKLE = new MutableCallSite(giving(1));
    static final CallSite SELF = new MutableCallSite(giving(1));
    static final CallSite SHARED = new VolatileCallSite(giving(1));
    static final MethodHandle CALL_INLINED = INLINED.dynamicInvoker();
    static final MethodHandle CALL_SELF = SELF.dynamicInvoker();
    static final SwitchPoint POINT = new SwitchPoint();
    static final MethodHandle GUARDED = POINT.guardWithTest(giving(3), giving(1000));

    static int calls;
    static volatile int spins;

    static MethodHandle giving(int value) {
        return MethodHandles.constant(int.class, value);
    }

    /** It has no branch, so nothing but the new target can make the loop leave its code. */
    static long setInTheSameLoop() throws Throwable {
        MethodHandle[] targets = {INLINED.getTarget(), giving(1000), giving(1_000_000)};
        long sum = 0;
        for (int turn = 0; turn < 3 * TURNS; turn++) {
            sum += (int) CALL_INLINED.invokeExact();
            INLINED.setTarget(targets[turn / TURNS]);
            sum += (int) CALL_INLINED.invokeExact();
        }
        return sum;
    }

    static int callFickle() throws Throwable {
        return (int) FICKLE.getTarget().invokeExact();
    }

    static long setAgainAndAgain() throws Throwable {
        long sum = 0;
        for (int round = 0; round < 10; round++) {
            FICKLE.setTarget(giving(round));
            for (int turn = 0; turn < 200; turn++) {
                sum = sum * 3 + callFickle();
            }
        }
        return sum;
    }

    static int relink() {
        if (++calls == 2 * TURNS - 1) {
            SELF.setTarget(giving(1000));
        }
        return 1;
    }

    static long setByItsOwnTarget() throws Throwable {
        SELF.setTarget(MethodHandles.lookup().findStatic(Retargeting.class, "relink", MethodType.methodType(int.class)));
        long sum = 0;
        for (int turn = 0; turn < 2 * TURNS; turn++) {
            sum += (int) CALL_SELF.invokeExact() + (int) CALL_SELF.invokeExact();
        }
        return sum;
    }

    static long switchPoint() throws Throwable {
        SwitchPoint[][] points = {{}, {POINT}};
        long sum = 0;
        for (int turn = 0; turn < 2 * TURNS; turn++) {
            SwitchPoint.invalidateAll(points[turn / TURNS]);
            sum += (int) GUARDED.invokeExact() + (POINT.hasBeenInvalidated() ? 7 : 0);
        }
        return sum;
    }

    static int setByAnotherThread() throws Throwable {
        MethodHandle first = SHARED.getTarget();
        Thread.ofPlatform().start(() -> {
            while (spins < 20_000) {
                Thread.yield();
            }
            SHARED.setTarget(giving(5));
        });
        while (SHARED.getTarget() == first) {
            spins++;
        }
        return (int) SHARED.getTarget().invokeExact();
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(setInTheSameLoop());
        System.out.println(setAgainAndAgain());
        System.out.println(setByItsOwnTarget());
        System.out.println(switchPoint());
        System.out.println(setByAnotherThread());
    }
}
