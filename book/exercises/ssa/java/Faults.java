import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The statement's definitions, word for word. Each check describes the first fault that it finds, or gives null.
final class Faults {
    private Faults() {}

    /// A block must have a phi for a variable if two assignments meet there, and none otherwise.
    static String inPlacing(Routine routine) {
        var homes = new LinkedHashMap<Variable, Set<BasicBlock>>();
        for (BasicBlock block : routine.blocks) {
            for (Statement statement : block.statements) {
                homes.computeIfAbsent(statement.target, _ -> new HashSet<>(Set.of(routine.entry()))).add(block);
            }
        }
        var wanted = new ArrayList<List<Variable>>();
        routine.blocks.forEach(_ -> wanted.add(new ArrayList<>()));
        for (Variable variable : homes.keySet()) {
            for (BasicBlock block : meetings(routine, homes.get(variable))) {
                wanted.get(block.index).add(variable);
            }
        }
        for (BasicBlock block : routine.blocks) {
            List<Variable> missing = wanted.get(block.index);
            for (Statement phi : block.phis) {
                if (!missing.remove(phi.target)) {
                    return block + " has a phi too many for " + phi.target;
                }
            }
            if (!missing.isEmpty()) {
                return block + " has no phi for " + missing.getFirst();
            }
        }
        return null;
    }

    /// Two paths from different homes first meet at a block, unless some one other block lies on all the paths there.
    private static List<BasicBlock> meetings(Routine routine, Set<BasicBlock> homes) {
        BasicBlock[] starts = homes.toArray(new BasicBlock[0]);
        var successors = new BasicBlock[routine.blocks.size()][];
        Arrays.setAll(successors, index -> routine.blocks.get(index).successors.toArray(new BasicBlock[0]));
        var isCutOff = new boolean[successors.length];
        for (int avoided = 0; avoided < successors.length; avoided++) {
            var isReached = new boolean[successors.length];
            isReached[avoided] = true;
            for (BasicBlock home : starts) {
                if (home.index != avoided) {
                    reachFrom(home, successors, isReached);
                }
            }
            for (int index = 0; index < successors.length; index++) {
                isCutOff[index] |= !isReached[index];
            }
        }
        var meetings = new ArrayList<>(routine.blocks);
        meetings.removeIf(block -> block == routine.entry() || isCutOff[block.index]);
        return meetings;
    }

    private static void reachFrom(BasicBlock block, BasicBlock[][] successors, boolean[] isReached) {
        for (BasicBlock successor : successors[block.index]) {
            if (!isReached[successor.index]) {
                isReached[successor.index] = true;
                reachFrom(successor, successors, isReached);
            }
        }
    }

    /// Each variable must have one assignment, which comes before each use on every path.
    static String inForm(Routine routine) {
        var homes = new HashMap<Atom, BasicBlock>();
        routine.parameters.forEach(parameter -> homes.put(parameter, routine.entry()));
        for (BasicBlock block : routine.blocks) {
            for (Statement statement : all(block)) {
                if (homes.put(statement.target, block) != null) {
                    return statement.target + " is assigned more than once";
                }
            }
        }
        var dominance = new Dominance(routine);
        for (BasicBlock block : routine.blocks) {
            var toCome = new HashSet<Atom>();
            block.statements.forEach(statement -> toCome.add(statement.target));
            for (Statement phi : block.phis) {
                if (phi.operation != Operation.PHI || phi.arguments.length != block.predecessors.size()) {
                    return "`" + phi + "` is no phi with an argument for each predecessor of " + block;
                }
                for (int edge = 0; edge < phi.arguments.length; edge++) {
                    BasicBlock from = block.predecessors.get(edge);
                    if (!isAssignedBy(from, phi.arguments[edge], homes, dominance)) {
                        return "`" + phi + "` uses " + phi.arguments[edge] + ", which may have no value after " + from;
                    }
                }
            }
            for (Statement statement : block.statements) {
                for (Atom argument : statement.arguments) {
                    if (toCome.contains(argument) || !isAssignedBy(block, argument, homes, dominance)) {
                        return "`" + statement + "` uses " + argument + ", which may have no value there";
                    }
                }
                toCome.remove(statement.target);
            }
            if (!isAssignedBy(block, block.operand, homes, dominance)) {
                return "the exit of " + block + " uses " + block.operand + ", which may have no value there";
            }
        }
        return null;
    }

    private static boolean isAssignedBy(BasicBlock end, Atom atom, Map<Atom, BasicBlock> homes, Dominance dominance) {
        return atom instanceof Constant || homes.containsKey(atom) && dominance.dominates(homes.get(atom), end);
    }

    /// There must be no copy, and no phi that is as good as one.
    static String inCopies(Routine routine) {
        for (BasicBlock block : routine.blocks) {
            for (Statement statement : block.statements) {
                if (statement.operation == Operation.COPY) {
                    return "`" + statement + "` is still there";
                }
            }
            for (Statement phi : block.phis) {
                var values = new HashSet<>(Arrays.asList(phi.arguments));
                values.remove(phi.target);
                if (values.size() < 2) {
                    return "`" + phi + "` merges only one value";
                }
            }
        }
        return null;
    }

    /// Some chain of uses must lead from each phi to another kind of statement, or to an exit.
    static String inPruning(Routine routine) {
        var used = new HashSet<Atom>();
        var phis = new ArrayList<Statement>();
        for (BasicBlock block : routine.blocks) {
            phis.addAll(block.phis);
            block.statements.forEach(statement -> used.addAll(Arrays.asList(statement.arguments)));
            used.add(block.operand);
        }
        for (Statement phi : phis) {
            if (!leadsToUse(phi, phis, used, new HashSet<>())) {
                return "`" + phi + "` is dead";
            }
        }
        return null;
    }

    private static boolean leadsToUse(Statement phi, List<Statement> phis, Set<Atom> used, Set<Statement> tried) {
        if (used.contains(phi.target)) {
            return true;
        }
        for (Statement user : phis) {
            boolean isUser = Arrays.asList(user.arguments).contains(phi.target);
            if (isUser && tried.add(user) && leadsToUse(user, phis, used, tried)) {
                return true;
            }
        }
        return false;
    }

    private static List<Statement> all(BasicBlock block) {
        var all = new ArrayList<>(block.phis);
        all.addAll(block.statements);
        return all;
    }
}
