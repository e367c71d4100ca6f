import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import siphon.exam.Exam;
import siphon.jit.MethodId;

class Tests {
    private static final int RANDOM_GRAPHS = 60;
    private static final int DEPTH_OF_NEST = 12;

    /// @param details what a report of a failure shows of the graph
    private record Case(String name, Answers right, Object details) {
        static Case of(String name, FlowGraph graph) {
            return new Case(name, new Definitions(graph), graph);
        }
    }

    static void parents(Exam exam) {
        check(exam, "parent", Dominators::parent, Answers::parent);
    }

    static void frontiers(Exam exam) {
        check(exam, "frontier", Dominators::frontier, Answers::frontier);
    }

    static void loops(Exam exam) {
        check(exam, "loop", Dominators::loop, Answers::loop);
    }

    private static void check(Exam exam, String question,
            BiFunction<Dominators, Integer, Object> actual, BiFunction<Answers, Integer, Object> expected) {
        for (Case each : cases(exam)) {
            FlowGraph graph = each.right().graph();
            exam.step("asking for each block's " + question + " in " + each.name());
            var dominators = new Dominators(graph);
            for (int block = 0; block < graph.size(); block++) {
                exam.expect(actual.apply(dominators, block), expected.apply(each.right(), block),
                    "In %s:\n%s\n%s(%s)", each.name(), each.details(), question, block);
            }
        }
    }

    /// The simplest come first.
    private static List<Case> cases(Exam exam) {
        var cases = new ArrayList<Case>();
        addMethods(exam, exam.entries("Shapes"), cases);
        cases.add(Case.of("a cycle with two ways in", new FlowGraph(new int[][] {{1, 2}, {2}, {1, 3}, {}})));
        cases.add(Case.of("a graph that needs more than one round",
            new FlowGraph(new int[][] {{1, 2}, {3}, {4, 5}, {4}, {3, 5}, {4}})));
        for (int index = 0; index < RANDOM_GRAPHS; index++) {
            cases.add(Case.of("a random graph", randomGraph(exam.random(), 3 + index / 4)));
        }
        addMethods(exam, exam.methods(exam.class_("java/util/ComparableTimSort")), cases);
        cases.add(new Case("a graph of thousands of blocks, which needs a fast method", new Nest(DEPTH_OF_NEST),
            "see Nest.java"));
        return cases;
    }

    private static void addMethods(Exam exam, List<MethodId> methods, List<Case> cases) {
        for (MethodId method : methods) {
            cases.add(Case.of(method.toString(), FlowGraph.of(exam.vm().body(method).orElseThrow())));
        }
    }

    /// A tree, so that each block can be reached, with more edges anywhere. Many are irreducible.
    private static FlowGraph randomGraph(Random random, int size) {
        var order = new ArrayList<Integer>();
        for (int block = 0; block < size; block++) {
            order.add(block);
        }
        Collections.shuffle(order.subList(1, size), random);
        var successors = new int[size][0];
        for (int index = 1; index < size; index++) {
            addEdge(successors, order.get(random.nextInt(Math.max(0, index - 3), index)), order.get(index));
        }
        for (int count = 0; count < size / 2; count++) {
            addEdge(successors, random.nextInt(size), random.nextInt(1, size));
        }
        return new FlowGraph(successors);
    }

    private static void addEdge(int[][] successors, int from, int to) {
        int count = successors[from].length;
        successors[from] = Arrays.copyOf(successors[from], count + 1);
        successors[from][count] = to;
    }
}
