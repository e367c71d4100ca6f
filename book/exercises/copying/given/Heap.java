import java.util.Arrays;
import java.util.Map;

/// Memory with objects in it: the from-space, and then the to-space, which is as large.
///
/// An address is an index in it, and zero is null. An object's address is a multiple of 8, and so is its size.
///
/// @param memory the methods below are the easier way to use it
/// @param toSpace the address at which that starts
/// @param shapes by class
/// @param stringClass the class of strings
/// @param stringValue the offset of the field that refers to a string's `byte[]`
public record Heap(byte[] memory, int toSpace, Map<Integer, Shape> shapes, int stringClass, int stringValue) {
    /// An object's first word is its class, which is a multiple of 16. The second has its lock bits and identity hash.
    public static final int CLASS = 0;
    /// Where an array has its length.
    public static final int LENGTH = 8;
    /// Where its elements start.
    public static final int ELEMENTS = 16;

    /// A word of four bytes, such as a class, a length or a reference.
    public int read(int address) {
        return memory[address] & 0xff
                | (memory[address + 1] & 0xff) << 8
                | (memory[address + 2] & 0xff) << 16
                | memory[address + 3] << 24;
    }

    public void write(int address, int word) {
        memory[address] = (byte) word;
        memory[address + 1] = (byte) (word >> 8);
        memory[address + 2] = (byte) (word >> 16);
        memory[address + 3] = (byte) (word >> 24);
    }

    /// A copy of some bytes.
    public byte[] bytes(int address, int length) {
        return Arrays.copyOfRange(memory, address, address + length);
    }

    public void copy(int from, int to, int length) {
        System.arraycopy(memory, from, memory, to, length);
    }
}
