import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Supplier;

/** Calls each method named `case...` with nulls and zeros, and prints the line and message of its exception. */
public class NullPointerCases {
    static class Node {
        Node next = this, none;
        Node[] nodes = {this, null};
        long big;
        int one = 1;
    }

    static Node shared;
    static int one = 1;
    static Node[] many = new Node[70000];
    Node field;

    static Node none() { return null; }
    static int index() { return 0; }
    static Object nothing(String a, Object[] b, StringBuilder c, long d, List<String> e) { return null; }

    int caseField() { return field.one; }
    void caseStatic() { shared.big = 1; }
    int caseParameter(long a, Node b) { return b.one; }
    static int caseStaticParameter(double a, int b, Node c) { return c.one; }
    int caseStoredParameter(Node a) { a = null; return a.one; }
    int caseStoredOnOnePath(Node a, int b) { if (b != 0) a = new Node(); return a.one; }
    void caseStoredLaterInLoop(Node a) { for (int i = 0; i < 2; i++) { a.one++; a = new Node(); } }
    int caseStoredBeforeHandler(Node a) { a = null; try { throw new Error(); } catch (Error e) { return a.one; } }
    int caseIncremented(int a) { a++; return many[a].one; }
    int caseLocal() { Node a = null; return a.one; }
    int caseLiteral() { return ((Node) null).one; }
    int caseCast(Object a) { return ((Node) a).one; }
    int caseCall() { return none().one; }
    int caseCallWithArguments() { return nothing("", null, null, 0, null).hashCode(); }
    int caseCallInChain() { return List.of(new Node()).get(0).none.one; }
    int caseInterface(List<String> a) { return a.indexOf(""); }
    void caseLambda() { Supplier<String> a = () -> null; a.get().charAt(0); }
    void caseBuilder(StringBuilder a) { a.append((StringBuffer) null); }
    void caseArrayClone(int[] a) { a.clone(); }
    void caseStringArrayClone(String[] a) { a.clone(); }
    int caseUnboxing(Integer a) { return a; }
    int caseNew() { return new Node().none.one; }
    int caseChain() { Node a = new Node(); return a.next.next.next.none.one; }
    int caseLongChain() { Node a = new Node(); return a.next.next.next.next.next.none.one; }
    int caseArrayChain() { Node a = new Node(); return a.nodes[0].nodes[0].nodes[1].one; }
    int caseDeepArray() { var a = new int[1][1][1][1][1][1][]; return a[0][0][0][0][0][0].length; }
    int caseNewArray() { return (new Node[1])[0].one; }
    int caseByteIndex() { return many[100].one; }
    int caseShortIndex() { return many[1000].one; }
    int caseLargeIndex() { return many[69000].one; }
    int caseComputedIndex() { return many[one + 1].one; }
    int caseStaticIndex() { return many[one].one; }
    int caseCallIndex() { return many[index()].one; }
    int caseFieldIndex() { Node a = new Node(); return many[a.next.one].one; }
    int caseNestedIndex() { int[] a = {0}; return many[a[a[0]]].one; }
    int caseByteArrayIndex() { byte[] a = {0}; return many[a[0]].one; }
    int caseConditional(Node a, Node b) { return (one > 0 ? a : b).one; }
    int caseConditionalInChain() { Node a = new Node(); return (one > 0 ? a : shared).none.one; }
    int caseConditionalArgument(String a) { return a.indexOf(one > 0 ? 1 : 2); }
    int caseConditionalIndex() { return many[one > 0 ? 1 : 2].one; }
    int caseAssignment(Node a, Node b) { return (a = b).one; }
    int caseSwitch(Node a) { return (switch (one) { case 1 -> a; default -> throw new Error(); }).one; }
    void caseCompound(Node a) { a.big += 2; }
    boolean caseLoadBoolean(boolean[] a) { return a[0]; }
    char caseLoadChar(char[] a) { return a[0]; }
    float caseLoadFloat(float[] a) { return a[0]; }
    Object caseLoadObject(Object[] a) { return a[0]; }
    void caseStoreByte(byte[] a) { a[0] = 1; }
    void caseStoreShort(short[] a) { a[0] = 1; }
    void caseStoreLong(long[] a) { a[0] = 1; }
    void caseStoreDouble(double[] a) { a[0] = 1; }
    void caseStoreObject(Object[] a) { a[0] = ""; }
    void caseForEach(int[] a) { for (int b : a) one = b; }
    void caseThrow(Error a) { throw a; }
    void caseSynchronized() { synchronized (field) { one = 1; } }
    void caseExplicit() { throw new NullPointerException(); }

    public static void main(String[] arguments) throws Exception {
        for (Method method : NullPointerCases.class.getDeclaredMethods()) {
            if (!method.getName().startsWith("case")) continue;
            Object[] zeros = List.of(method.getParameterTypes()).stream().map(type -> type.isPrimitive() ? 0 : null).toArray();
            try {
                method.invoke(new NullPointerCases(), zeros);
                throw new AssertionError(method + " did not throw");
            } catch (InvocationTargetException wrapper) {
                NullPointerException exception = (NullPointerException) wrapper.getCause();
                System.out.println(exception.getStackTrace()[0].getLineNumber() + " " + exception.getMessage());
            }
        }
    }
}
