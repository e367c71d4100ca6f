import java.util.Set;

/// What is right for one graph.
interface Answers {
    FlowGraph graph();

    int parent(int block);

    Set<Integer> frontier(int block);

    Set<Integer> loop(int header);
}
