/// What a statement can use.
public sealed interface Atom permits Variable, Constant {}
