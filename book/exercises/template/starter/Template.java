import siphon.jit.*;
import siphon.jit.Instruction.*;

/// A template tier: each instruction becomes a fixed piece of Wasm. Read `Translator` first, which is the `t` below.
public class Template implements Tier {
    @Override
    public Compiled compile(CompilerInterface vm, Request request) throws Declined {
        if (request.osrBci().isPresent()) {
            throw new Declined("this tier cannot enter a loop");
        }
        // Part 3: decline the methods that the templates would get wrong.

        var t = new Translator(vm, request);
        for (Code.At at : t.body.code().instructions()) {
            t.begin(at);
            translate(t, at.instruction());
        }
        return t.frame.finish();
    }

    private static void translate(Translator t, Instruction instruction) throws Declined {
        switch (instruction) {
            case Int(int value) -> t.push(Operand.of(value));
            case Load(_, int slot) -> t.push(t.local(slot));
            case Store(_, int slot) -> {
                t.asm.push(t.pop());
                t.assign(slot);
            }
            // Part 1: add Ldc(int index), Increment(int slot, int amount), Dup() and Pop().

            case Binary(_, Operator operator) -> Operators.binary(t, operator);
            case Negate _ -> Operators.negate(t);
            case Convert(_, BasicType to) -> Operators.convert(t, to);

            case Return(var kind) -> {
                if (kind.isPresent()) {
                    t.asm.push(t.pop());
                }
                t.asm.return_();
            }
            default -> throw t.noTemplate();
        }
    }
}
