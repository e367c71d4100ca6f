import java.util.List;
import siphon.jit.*;

/// New objects and arrays. Making one may start a collection, which moves the others.
final class Allocations {
    static void instance(Translator t, int index) {
        ClassId type = t.vm.instantiableClassAt(t.method, index).orElse(null);
        if (type == null || !t.vm.class_(type).isInitialized()) {
            Sites.leave(t, Reason.UNLINKED);
        } else {
            t.frame.newInstance(Sites.save(t, Reason.RUNTIME), type);
            keep(t);
        }
    }

    static void array(Translator t, BasicType element) {
        ClassId type = t.vm.arrayClass(t.vm.classFor(element));
        t.frame.newArray(Sites.save(t, Reason.RUNTIME), type, t.pop());
        keep(t);
    }

    private static void keep(Translator t) {
        List<Frame.Slot> survivors = Sites.survivors(t);
        t.pushResult();
        Sites.reloadReferences(t, survivors);
    }
}
