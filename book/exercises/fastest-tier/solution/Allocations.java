import siphon.jit.*;

/// New objects and arrays. Only the slow path can start a collection, so only it stores the values.
final class Allocations {
    static void instance(Translator t, int index) {
        ClassId type = t.vm.instantiableClassAt(t.method, index).orElse(null);
        if (type == null || !t.vm.class_(type).isInitialized()) {
            Sites.leave(t, Reason.UNLINKED);
        } else {
            Label done = t.asm.label();
            Operand object = t.asm.allocateInstance(type, slowPath(t, type, Operand.of(0), done));
            t.asm.continueIn(done).push(object);
            t.pushResult();
        }
    }

    static void array(Translator t, BasicType element) {
        ClassId type = t.vm.arrayClass(t.vm.classFor(element));
        Operand length = t.pop();
        Label done = t.asm.label();
        Operand array = t.asm.allocateArray(type, length, slowPath(t, type, length, done));
        t.asm.continueIn(done).push(array);
        t.pushResult();
    }

    private static Label slowPath(Translator t, ClassId type, Operand length, Label done) {
        return t.asm.aside(() -> {
            t.frame.callAllocator(Sites.save(t, Reason.RUNTIME), type, length);
            Sites.reloadReferences(t, Sites.survivors(t));
            t.asm.jump(done);
        });
    }
}
