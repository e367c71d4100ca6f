//! Damaged class files. A seed gives one: a class of `tests/mutants/Subjects.java` with a few bytes changed.
//!
//! Every mutant goes through the parser, the verifier and the analyses here. Those that verify, and a few that do
//! not, then run on OpenJDK and in each of Siphon's tiers, which must all agree.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, panic};

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use siphon_classfile::{
    ClassFile, FrameTypes, Liveness, Superclasses, check_format, null_pointer_message, verify,
};
use tempfile::TempDir;

use crate::program::ORACLE_OPTIONS;
use crate::{Jdk, cached_folder, run, siphon, target_folder, test_data};

const SUBJECTS: [&str; 6] = ["Numbers", "Arrays", "Branches", "Exceptions", "Objects", "Locks"];
/// This version needs no `StackMapTable`, so that far more changes of control flow verify.
const JAVA_5: u8 = 49;
/// One refused mutant in so many is shown to OpenJDK too.
const REFUSED_SAMPLE: u64 = 16;
/// A mutant that OpenJDK has not finished by then is left out.
const ORACLE_MILLISECONDS: &str = "400";

const COMPILING: &str =
    "-Xbatch -XX:CompileThreshold=3 -XX:CompileCommand=compileonly,Subjects*::* -XX:+CheckTiers";
const TIERS: [&str; 3] = ["-Xint", "-XX:Tiers=baseline", "-XX:Tiers=optimizing"];

pub struct Mutants {
    classes: PathBuf,
    originals: Vec<Original>,
}

struct Original {
    bytes: Vec<u8>,
    /// Where the bytecode and the exception table of each method are.
    code: Vec<Range<usize>>,
}

/// How many mutants got how far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub parsed: u64,
    pub verified: u64,
    pub ran_in_every_tier: u64,
    pub refused_by_both: u64,
}

struct OnlyObject;

impl Superclasses for OnlyObject {
    fn is_superclass(&self, name: &str) -> bool {
        name == "java/lang/Object"
    }

    fn is_protected_in_other_package(&self, _: &str, _: &str, _: &str) -> bool {
        false
    }
}

impl Mutants {
    pub fn new() -> Result<Mutants> {
        let sources = ["RunMutants", "Subjects"].map(|name| test_data(&format!("mutants/{name}.java")));
        let classes = cached_folder("classes with -g", &sources, |folder| {
            run(Jdk::get()?.tool("javac").args(["-g", "-d"]).arg(folder).args(&sources), "")?
                .expect_exit_code(0)
                .map(drop)
        })?;
        let read = |name: &&str| Original::new(fs::read(classes.join(format!("Subjects${name}.class")))?);
        Ok(Mutants { originals: SUBJECTS.iter().map(read).collect::<Result<_>>()?, classes })
    }

    fn mutant(&self, seed: u64) -> Vec<u8> {
        let random = &mut Rng::with_seed(seed);
        let Original { bytes, code } = &self.originals[random.usize(..self.originals.len())];
        let mut bytes = bytes.clone();
        if random.bool() {
            bytes[7] = JAVA_5;
        }
        let longest = code.iter().max_by_key(|range| range.len()).expect("a subject has methods");
        for _ in 0..=random.u8(..3) {
            let range = match random.u8(..8) {
                0 | 1 => 0..bytes.len(),
                2 => code[random.usize(..code.len())].clone(),
                _ => longest.clone(),
            };
            let at = random.usize(range.clone());
            let other = random.usize(range);
            match random.u8(..6) {
                0 => bytes[at] = random.u8(..),
                1 => bytes[at] = [0, 0x7f, 0x80, 0xff][random.usize(..4)],
                2 => bytes[at] = bytes[other],
                3 => bytes.swap(at, other),
                // Opcodes that take the same operands are neighbours, or four apart.
                _ => bytes[at] = bytes[at].wrapping_add_signed([-4, -2, -1, 1, 2, 4][random.usize(..6)]),
            }
        }
        match random.u8(..64) {
            0 => bytes.truncate(random.usize(..bytes.len())),
            1 => drop(bytes.remove(random.usize(..bytes.len()))),
            _ => {}
        }
        bytes
    }

    /// Checks these seeds. Without `runs`, nothing leaves this process.
    pub fn check(&self, seeds: Range<u64>, runs: bool, tally: &mut Tally) -> Result<()> {
        let mut chosen = Vec::new();
        let mut seen = HashSet::new();
        for seed in seeds {
            let bytes = self.mutant(seed);
            let Ok(is_verified) = panic::catch_unwind(|| analyze(&bytes)) else {
                bail!("{} has caused a panic", self.keep(seed)?)
            };
            tally.parsed += 1;
            tally.verified += u64::from(is_verified);
            if runs && (is_verified || seed % REFUSED_SAMPLE == 0) && seen.insert(bytes) {
                chosen.push(seed);
            }
        }
        if chosen.is_empty() { Ok(()) } else { self.run_everywhere(&chosen, tally) }
    }

    fn run_everywhere(&self, seeds: &[u64], tally: &mut Tally) -> Result<()> {
        let folder = TempDir::new()?;
        let file = folder.path().join("mutants");
        self.write(seeds.iter().copied(), &file)?;
        let mut answers = Vec::new();
        while answers.len() < seeds.len() {
            let mut java = Jdk::get()?.tool("java");
            let outcome = run(
                self.runner(java.args(ORACLE_OPTIONS), &file, answers.len()).arg(ORACLE_MILLISECONDS),
                "",
            )?;
            answers.extend(outcome.expect_exit_code(0)?.stdout.lines().map(str::to_owned));
        }
        // When memory or stack runs out is up to the VM, and so is which classes its verifier loads.
        let is_comparable = |answer: &str| {
            !["endless", "absent", "OutOfMemory", "StackOverflow"].iter().any(|word| answer.contains(word))
        };
        let expected: Vec<(&u64, String)> =
            seeds.iter().zip(answers).filter(|(_, answer)| is_comparable(answer)).collect();
        self.write(expected.iter().map(|(seed, _)| **seed), &file)?;

        for tier in TIERS {
            let mut siphon = siphon()?;
            let outcome =
                run(self.runner(siphon.args(COMPILING.split(' ')).arg(tier), &file, 0).arg("0"), "")?;
            // After a crash, the first mutant without a line is the one to blame.
            let lines = expected.iter().zip(outcome.stdout.lines().chain(["nothing"]));
            let mut differences = String::new();
            for ((seed, answer), line) in lines.filter(|((_, answer), line)| answer != line) {
                let kept = self.keep(**seed)?;
                differences += &format!("{kept}: OpenJDK says {answer:?}, and Siphon with {tier} {line:?}\n");
            }
            ensure!(differences.is_empty(), "{differences}{}", outcome.stderr);
            outcome.expect_exit_code(0)?.expect(!outcome.stderr.contains("Wasm for"), "only valid Wasm")?;
        }
        let ran = expected.iter().filter(|(_, answer)| answer.starts_with("ran")).count();
        tally.ran_in_every_tier += ran as u64;
        tally.refused_by_both += (expected.len() - ran) as u64;
        Ok(())
    }

    fn runner<'a>(&self, vm: &'a mut Command, file: &Path, first: usize) -> &'a mut Command {
        vm.args(["-Xmx128m", "-cp"]).arg(&self.classes).arg("RunMutants").arg(file).arg(first.to_string())
    }

    fn write(&self, seeds: impl Iterator<Item = u64>, file: &Path) -> Result<()> {
        let with_length = |bytes: Vec<u8>| [&(bytes.len() as u32).to_be_bytes()[..], &bytes].concat();
        Ok(fs::write(file, seeds.flat_map(|seed| with_length(self.mutant(seed))).collect::<Vec<u8>>())?)
    }

    /// Saves a mutant for `javap`, and gives the path, which has its seed.
    fn keep(&self, seed: u64) -> Result<String> {
        let folder = target_folder()?.join("fuzz");
        let path = folder.join(format!("Mutant{seed}.class"));
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, self.mutant(seed)))?;
        Ok(path.display().to_string())
    }
}

impl Original {
    fn new(bytes: Vec<u8>) -> Result<Original> {
        ensure!(analyze(&bytes), "a subject does not verify");
        let class = ClassFile::parse(bytes.clone().into())?;
        let locate = |method| {
            let code = class.code(method).context("a subject has only methods with code")?;
            let start = bytes.windows(code.bytecode.len()).position(|window| window == code.bytecode);
            let start = start.context("the bytecode is in its class file")?;
            let handlers =
                if code.exception_table.is_empty() { 0 } else { 2 + 8 * code.exception_table.len() };
            Ok(start..start + code.bytecode.len() + handlers)
        };
        Ok(Original { code: class.methods.iter().map(locate).collect::<Result<_>>()?, bytes })
    }
}

/// Says whether the class verifies. If so, the analyses must accept it.
fn analyze(bytes: &[u8]) -> bool {
    let Ok(class) = ClassFile::parse(bytes.to_vec().into()) else { return false };
    let _ = (class.inner_classes(), class.source_file(), class.nest_members());
    if check_format(&class, false).is_err() || verify(&class, &OnlyObject).is_err() {
        return false;
    }
    for (method, code) in class.methods.iter().filter_map(|method| Some((method, class.code(method)?))) {
        let code = code.without_subroutines().expect("verified subroutines can be inlined");
        let types = FrameTypes::analyze(&class, method, &code).expect("verified code has frame types");
        Liveness::analyze(&code, &types);
        for (bci, _) in code.instructions() {
            null_pointer_message(&class, method, &code, bci);
        }
    }
    true
}
