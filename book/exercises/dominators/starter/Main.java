/// Tries your code on a small graph: a loop from 1 to 4, with a branch inside it.
public class Main {
    public static void main(String[] args) {
        var graph = new FlowGraph(new int[][] {{1}, {2, 3}, {4}, {4}, {1, 5}, {}});
        System.out.println(graph);
        var dominators = new Dominators(graph);
        System.out.println("The parent of 4 should be 1: " + dominators.parent(4));
        System.out.println("The frontier of 2 should be [4]: " + dominators.frontier(2));
        System.out.println("The loop at 1 should be [1, 2, 3, 4]: " + dominators.loop(1));
    }
}
