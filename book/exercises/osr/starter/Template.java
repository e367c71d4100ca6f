import siphon.jit.*;

/// This exercise goes on with your tier. Continue from `devirtualize`, which puts your files in the place of this one.
public class Template implements Tier {
    @Override
    public Compiled compile(CompilerInterface vm, Request request) throws Declined {
        throw new Declined("continue from the exercise devirtualize, to bring your tier here");
    }
}
