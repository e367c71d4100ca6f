import siphon.jit.*;

/// This exercise goes on with your tier. Continue from `calls`, which puts your files in the place of this one.
public class Template implements Tier {
    @Override
    public Compiled compile(CompilerInterface vm, Request request) throws Declined {
        throw new Declined("continue from the exercise calls, to bring your tier here");
    }
}
