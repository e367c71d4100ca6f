/// The counts of a conditional branch.
///
/// @param taken how often it has jumped
/// @param notTaken how often it has gone on with the next instruction
public record Branch(long taken, long notTaken) {}
