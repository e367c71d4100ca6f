import java.util.*;

/// Puts a routine into static single assignment form, in steps.
public class Ssa {
    /// What a phi gets on a path that has not assigned its variable. Such a phi is dead.
    private static final Atom UNASSIGNED = new Constant(0);

    private final Routine routine;
    private final Dominance dominance;

    public Ssa(Routine routine) {
        this.routine = routine;
        dominance = new Dominance(routine);
    }

    /// All the steps.
    public void convert() {
        placePhis();
        rename();
        removeCopies();
        removeDeadPhis();
    }

    /// Adds a `Statement.phi` wherever two assignments to a variable meet, and changes nothing else.
    public void placePhis() {
        var frontiers = new ArrayList<Set<BasicBlock>>();
        var homes = new LinkedHashMap<Variable, Set<BasicBlock>>();
        for (BasicBlock block : routine.blocks) {
            frontiers.add(dominance.frontier(block));
            for (Statement statement : block.statements) {
                homes.computeIfAbsent(statement.target, _ -> new LinkedHashSet<>()).add(block);
            }
        }
        for (Variable variable : homes.keySet()) {
            var pending = new ArrayDeque<>(homes.get(variable));
            var withPhi = new HashSet<BasicBlock>();
            while (!pending.isEmpty()) {
                for (BasicBlock meeting : frontiers.get(pending.pop().index)) {
                    if (withPhi.add(meeting)) {
                        meeting.phis.add(Statement.phi(variable, meeting));
                        pending.push(meeting);
                    }
                }
            }
        }
    }

    /// Gives each assignment a variable of its own, and has each use name the one that reaches it.
    private void rename() {
        var versions = new HashMap<Variable, Atom>();
        for (Variable parameter : routine.parameters) {
            versions.put(parameter, parameter);
        }
        rename(routine.entry(), versions);
    }

    private void rename(BasicBlock block, Map<Variable, Atom> inherited) {
        var versions = new HashMap<>(inherited);
        for (Statement phi : block.phis) {
            renameTarget(phi, versions);
        }
        for (Statement statement : block.statements) {
            for (int index = 0; index < statement.arguments.length; index++) {
                statement.arguments[index] = latest(statement.arguments[index], versions);
            }
            renameTarget(statement, versions);
        }
        block.operand = latest(block.operand, versions);
        for (BasicBlock successor : block.successors) {
            int edge = successor.predecessors.indexOf(block);
            for (Statement phi : successor.phis) {
                phi.arguments[edge] = latest(phi.arguments[edge], versions);
            }
        }
        for (BasicBlock child : dominance.children(block)) {
            rename(child, versions);
        }
    }

    private static void renameTarget(Statement statement, Map<Variable, Atom> versions) {
        Variable version = statement.target.newVersion();
        versions.put(statement.target, version);
        statement.target = version;
    }

    private static Atom latest(Atom atom, Map<Variable, Atom> versions) {
        return atom instanceof Variable variable ? versions.getOrDefault(variable, UNASSIGNED) : atom;
    }

    /// Removes each copy, and each phi that merges only one value. Their users get that value itself.
    private void removeCopies() {
        var sources = new HashMap<Atom, Atom>();
        for (BasicBlock block : routine.blocks) {
            for (Statement statement : block.statements) {
                if (statement.operation == Operation.COPY) {
                    sources.put(statement.target, statement.arguments[0]);
                }
            }
            block.statements.removeIf(statement -> statement.operation == Operation.COPY);
        }
        // When one phi goes, another may be left with only one value.
        boolean hasChanged = true;
        while (hasChanged) {
            hasChanged = false;
            for (BasicBlock block : routine.blocks) {
                hasChanged |= block.phis.removeIf(phi -> noteIfTrivial(phi, sources));
            }
        }
        for (BasicBlock block : routine.blocks) {
            block.phis.forEach(phi -> useSources(phi, sources));
            block.statements.forEach(statement -> useSources(statement, sources));
            block.operand = source(block.operand, sources);
        }
    }

    private static boolean noteIfTrivial(Statement phi, Map<Atom, Atom> sources) {
        useSources(phi, sources);
        Atom only = null;
        for (Atom argument : phi.arguments) {
            if (argument != phi.target) {
                if (only != null && !only.equals(argument)) {
                    return false;
                }
                only = argument;
            }
        }
        sources.put(phi.target, only);
        return true;
    }

    private static void useSources(Statement statement, Map<Atom, Atom> sources) {
        for (int index = 0; index < statement.arguments.length; index++) {
            statement.arguments[index] = source(statement.arguments[index], sources);
        }
    }

    private static Atom source(Atom atom, Map<Atom, Atom> sources) {
        while (sources.containsKey(atom)) {
            atom = sources.get(atom);
        }
        return atom;
    }

    /// Removes the phis on which no other statement and no exit depends.
    private void removeDeadPhis() {
        var unneeded = new HashMap<Atom, Statement>();
        var pending = new ArrayDeque<Atom>();
        for (BasicBlock block : routine.blocks) {
            for (Statement phi : block.phis) {
                unneeded.put(phi.target, phi);
            }
            for (Statement statement : block.statements) {
                Collections.addAll(pending, statement.arguments);
            }
            pending.push(block.operand);
        }
        while (!pending.isEmpty()) {
            Statement needed = unneeded.remove(pending.pop());
            if (needed != null) {
                Collections.addAll(pending, needed.arguments);
            }
        }
        for (BasicBlock block : routine.blocks) {
            block.phis.removeIf(phi -> unneeded.containsKey(phi.target));
        }
    }
}
