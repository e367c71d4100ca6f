import siphon.jit.*;

public class Template implements Tier {
    @Override
    public Compiled compile(CompilerInterface vm, Request request) throws Declined {
        throw new Declined("not yet");
    }
}
