import siphon.jit.*;

/// Fields, and arrays of ints.
final class Accesses {
    static void field(Translator t, boolean isStatic, boolean writes) throws Declined {
        FieldSite field = t.vm.fieldAt(t.method, t.bci).orElse(null);
        if (field == null || isStatic && !t.vm.class_(field.holder()).isInitialized()) {
            Sites.leave(t, Reason.UNLINKED);
        } else if (!Limits.fits(field.basicType().kind())) {
            throw t.noTemplate();
        } else if (writes) {
            Operand value = t.pop();
            t.asm.storeField(field.basicType(), owner(t, isStatic), field.offset(), value);
        } else {
            t.asm.push(owner(t, isStatic)).load(field.basicType(), field.offset());
            t.pushResult();
        }
    }

    /// A static field's offset is its address.
    private static Operand owner(Translator t, boolean isStatic) {
        return isStatic ? Operand.NULL : checkNull(t, t.pop());
    }

    static void length(Translator t) {
        t.asm.arrayLength(checkNull(t, t.pop()));
        t.pushResult();
    }

    static void loadElement(Translator t) {
        Operand index = t.pop();
        Operand array = t.pop();
        t.asm.checkBounds(array, index, Sites.exit(t, Reason.EXCEPTION));
        t.asm.loadElement(BasicType.INT, array, index);
        t.pushResult();
    }

    static void storeElement(Translator t) {
        Operand value = t.pop();
        Operand index = t.pop();
        Operand array = t.pop();
        t.asm.checkBounds(array, index, Sites.exit(t, Reason.EXCEPTION));
        t.asm.storeElement(BasicType.INT, array, index, value);
    }

    /// Has the interpreter throw if the object is null, and gives it back.
    static Operand checkNull(Translator t, Operand object) {
        Label isNull = Sites.exit(t, Reason.EXCEPTION);
        t.asm.push(object).op(Wasm.I32_EQZ).escapeIf(isNull);
        return object;
    }
}
