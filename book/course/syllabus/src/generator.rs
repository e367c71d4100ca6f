//! Writes random Java for the tests, so that no solution can be fitted to them.
//!
//! A class has static methods `int fN(int a, int b, int c)`, which end soon and leave no state behind. Its name says what
//! they use, and each name allows all that the ones before it do.

use anyhow::{Context, Result};
use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    /// Like the next, but each variable is a static field that has just been given a constant.
    Constants,
    Arithmetic,
    Division,
    Branches,
    Loops,
    Switches,
    Calls,
    Objects,
}

const LEVELS: [(&str, Level); 8] = [
    ("Constants", Level::Constants),
    ("Arithmetic", Level::Arithmetic),
    ("Division", Level::Division),
    ("Branches", Level::Branches),
    ("Loops", Level::Loops),
    ("Switches", Level::Switches),
    ("Calls", Level::Calls),
    ("Objects", Level::Objects),
];

const METHODS: usize = 8;
/// Only the first methods are called, and those call nothing.
const LEAVES: usize = 3;
const VARIABLES: [&str; 4] = ["a", "b", "c", "d"];
const NUMBERS: [i32; 16] = [0, 1, -1, 2, 3, 5, 8, 31, 33, 127, -128, 255, 1000, 65536, i32::MAX, i32::MIN];

const NESTED_CLASSES: &str = "    interface Source { int next(int x); }

    static class Cell implements Source {
        int value;
        byte small;
        Cell link;
        Cell(int value, Cell link) { this.value = value; this.link = link; }
        int get() { return value; }
        public int next(int x) { return value += x; }
    }

    static class Twice extends Cell {
        Twice(int value, Cell link) { super(value + 1, link); }
        int get() { return 2 * super.get() + small; }
    }

";

struct Generator {
    random: Rng,
    level: Level,
    may_call: bool,
    text: String,
    depth: usize,
    /// The loops around what is being written.
    loops: usize,
}

pub fn generate(class: &str, seed: u64) -> Result<String> {
    let &(_, level) = LEVELS.iter().find(|(name, _)| *name == class).with_context(|| {
        format!(
            "no class called {class} can be generated; choose from: {}",
            LEVELS.map(|(name, _)| name).join(", ")
        )
    })?;
    let random = Rng::with_seed(seed.wrapping_mul(64).wrapping_add(level as u64));
    let text = format!("// Generated from the seed {seed}.\nclass {class} {{\n");
    let mut generator = Generator { random, level, may_call: false, text, depth: 1, loops: 0 };
    match level {
        Level::Constants => generator.line("static int a, b, c, d;\n"),
        Level::Objects => generator.text += NESTED_CLASSES,
        _ => {}
    }
    for index in 0..METHODS {
        generator.method(index);
    }
    Ok(generator.text.trim_end().to_owned() + "\n}\n")
}

impl Generator {
    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// The earlier methods are the shorter, so that the first failure is easy to read.
    fn method(&mut self, index: usize) {
        self.may_call = self.level >= Level::Calls && index >= LEAVES;
        let parameters = if self.level == Level::Constants { "" } else { "int a, int b, int c" };
        self.line(&format!("static int f{index}({parameters}) {{"));
        self.depth += 1;
        if self.level == Level::Constants {
            for variable in VARIABLES {
                let number = self.pick(&NUMBERS);
                self.line(&format!("{variable} = {number};"));
            }
        } else {
            self.line("int d = a ^ b;");
        }
        if self.level == Level::Objects {
            self.line("Cell p = new Cell(a, null), q = new Twice(b, p);");
            self.line("int[] v = new int[4 + (c & 3)];");
        }
        self.statement(self.level);
        for _ in 0..index / 2 {
            self.any_statement();
        }
        let result = self.expression(1 + index / 3);
        let rest = if self.level == Level::Objects { " + p.get() + q.value + v[1]" } else { "" };
        self.line(&format!("return {result} + a - b + 3 * c + d{rest};"));
        self.depth -= 1;
        self.line("}\n");
    }

    fn any_statement(&mut self) {
        let allowed: Vec<Level> =
            LEVELS.iter().map(|entry| entry.1).filter(|&level| level <= self.level).collect();
        let level = if self.depth > 3 { Level::Constants } else { self.pick(&allowed) };
        self.statement(level);
    }

    /// One that shows what a level adds.
    fn statement(&mut self, level: Level) {
        let variable = self.pick(&VARIABLES);
        let value = self.expression(2);
        match level {
            Level::Division => {
                let operator = self.pick(&["/", "%"]);
                let divisor = self.pick(&["a", "b", "c", "(d | 1)", "3", "-1", "8", "-4"]);
                self.line(&format!("{variable} = {value} {operator} {divisor};"));
            }
            Level::Branches => self.branch(&value),
            Level::Loops => self.repetition(),
            Level::Switches => self.switch(&value),
            Level::Calls if self.may_call => {
                let call = self.call(1);
                self.line(&format!("{variable} += {call};"));
            }
            Level::Objects => {
                let statement = self.pick(&[
                    "p.value = #;",
                    "q.small = (byte) #;",
                    "v[# & 3] += d;",
                    "v[b & 3] = #;",
                    "q = new Cell(#, q);",
                    "p = new Twice(#, q);",
                    "if (q.link != null && q.link != p) q = q.link; else q.link = new Cell(#, null);",
                    "d = p.value++ + #;",
                    "a = v[1]++ - #;",
                    "if (c == 7) d = v[#] + p.link.value;",
                ]);
                self.line(&statement.replace('#', &value));
            }
            _ => {
                let operator = self.pick(&["=", "+=", "^=", "-="]);
                self.line(&format!("{variable} {operator} {value};"));
            }
        }
    }

    fn block(&mut self, opening: &str) {
        self.line(opening);
        self.depth += 1;
        for _ in 0..self.random.usize(1..3) {
            self.any_statement();
        }
        self.depth -= 1;
    }

    fn branch(&mut self, value: &str) {
        let condition = self.condition(1);
        match self.random.usize(..5) {
            0 => return self.line(&format!("if ({condition}) return {value};")),
            1 if self.loops > 0 => {
                let jump = self.pick(&["break", "continue"]);
                return self.line(&format!("if ({condition}) {jump};"));
            }
            _ => self.block(&format!("if ({condition}) {{")),
        }
        if self.random.bool() {
            self.block("} else {");
        }
        self.line("}");
    }

    fn repetition(&mut self) {
        let counter = format!("i{}", self.loops);
        let limit = self.pick(&["3", "(a & 3)", "(c >>> 30)"]);
        self.loops += 1;
        if self.random.bool() {
            self.block(&format!("for (int {counter} = 0; {counter} < {limit}; {counter}++) {{"));
            self.line(&format!("    d += {counter};"));
            self.line("}");
        } else {
            self.block(&format!("{{ int {counter} = {limit}; do {{"));
            self.line(&format!("}} while (--{counter} > 0); }}"));
        }
        self.loops -= 1;
    }

    /// Close keys make a `tableswitch`, and distant ones a `lookupswitch`.
    fn switch(&mut self, value: &str) {
        let step = self.pick(&[1, 1000]);
        self.line(&format!("switch (({value} % 4) * {step}) {{"));
        for key in -1..=2 {
            self.block(&format!("case {}:", key * step));
            if self.random.usize(..3) > 0 {
                self.line("    break;");
            }
        }
        self.block("default:");
        self.line("}");
    }

    fn condition(&mut self, depth: usize) -> String {
        if depth > 0 && self.random.usize(..3) == 0 {
            let left = self.condition(depth - 1);
            let operator = self.pick(&["&&", "||"]);
            let right = self.condition(depth - 1);
            return format!("({left} {operator} {right})");
        }
        let right = if self.random.bool() { "0".into() } else { self.expression(depth) };
        format!("{} {} {right}", self.pick(&VARIABLES), self.pick(&["<", "<=", ">", ">=", "==", "!="]))
    }

    fn call(&mut self, depth: usize) -> String {
        let arguments = [(); 3].map(|()| self.expression(depth));
        format!("f{}({})", self.random.usize(..LEAVES), arguments.join(", "))
    }

    fn expression(&mut self, depth: usize) -> String {
        let variable = self.pick(&VARIABLES);
        let Some(depth) = depth.checked_sub(1) else {
            return match self.random.usize(..8) {
                0 | 1 => format!("({})", self.pick(&NUMBERS)),
                2 if self.level == Level::Objects => self
                    .pick(&["p.value", "q.get()", "q.small", "v[a & 3]", "v.length", "((Source) q).next(c)"])
                    .into(),
                3 => format!("({variable}{})", self.pick(&["++", "--", " += 200"])),
                _ => variable.into(),
            };
        };
        let left = self.expression(depth);
        match self.random.usize(..12) {
            0 => format!("({}{left})", self.pick(&["-", "~"])),
            1 => format!("(({}) {left})", self.pick(&["byte", "char", "short"])),
            2 => format!("({variable} = {left})"),
            3 if self.level >= Level::Branches => {
                format!("({} ? {left} : {})", self.condition(0), self.expression(depth))
            }
            4 if self.may_call && self.loops == 0 => self.call(0),
            _ => {
                let operator = self.pick(&["+", "-", "*", "&", "|", "^", "<<", ">>", ">>>"]);
                format!("({left} {operator} {})", self.expression(depth))
            }
        }
    }
}
