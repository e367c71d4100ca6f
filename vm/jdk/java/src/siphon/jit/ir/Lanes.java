package siphon.jit.ir;

import siphon.jit.BasicType;

/// What a vector holds. It has 16 bytes, which are cut into lanes of one type.
///
/// @param element the type of each lane
/// @param count how many are in use
public record Lanes(BasicType element, int count) {}
