//! Tests of `siphon-classfile` that need a JDK.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::{fs, iter};

use anyhow::{Context, Result, ensure};
use siphon_classfile::{ClassFile, FrameTypes, Superclasses, check_format, null_pointer_message, verify};
use siphon_tests::{Jdk, files_below, test_data};

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn parse(path: &Path) -> Result<ClassFile> {
    ClassFile::parse(fs::read(path)?.into()).with_context(|| path.display().to_string())
}

/// A class, among all the classes by name.
#[derive(Clone, Copy)]
struct Hierarchy<'a> {
    classes: &'a HashMap<String, ClassFile>,
    class: &'a ClassFile,
}

impl Hierarchy<'_> {
    /// The class of this name, and then its superclasses.
    fn lineage(&self, name: &str) -> impl Iterator<Item = &ClassFile> {
        iter::successors(self.classes.get(name), |class| self.classes.get(class.super_name()?))
    }
}

impl Superclasses for Hierarchy<'_> {
    fn is_superclass(&self, name: &str) -> bool {
        self.lineage(self.class.name()).skip(1).any(|class| class.name() == name)
    }

    fn is_protected_in_other_package(&self, superclass: &str, name: &str, descriptor: &str) -> bool {
        let package =
            |class: &ClassFile| class.name().rsplit_once('/').map(|(package, _)| package.to_owned());
        let verdict = self.lineage(superclass).find_map(|class| {
            let fields =
                class.fields.iter().map(|field| (field.access_flags, [field.name, field.descriptor]));
            let methods =
                class.methods.iter().map(|method| (method.access_flags, [method.name, method.descriptor]));
            let text = |indices: [u16; 2]| indices.map(|index| class.constant_pool.utf8(index));
            let (flags, _) = fields.chain(methods).find(|member| text(member.1) == [name, descriptor])?;
            Some(flags.is_protected() && package(class) != package(self.class))
        });
        verdict == Some(true)
    }
}

fn check_class(hierarchy: Hierarchy) -> Result<()> {
    let class = hierarchy.class;
    check_format(class, false)?;
    for constraint in verify(class, &hierarchy)? {
        let to =
            hierarchy.classes.get(&constraint.to).with_context(|| format!("{} is missing", constraint.to))?;
        let is_subclass = hierarchy.lineage(&constraint.from).any(|class| class.name() == to.name());
        ensure!(to.access_flags.is_interface() || is_subclass, constraint.error);
    }
    for method in &class.methods {
        if let Some(code) = class.code(method) {
            FrameTypes::analyze(class, method, &code)?;
        }
    }
    Ok(())
}

#[test]
fn the_verifier_accepts_java_base_and_jdk_compiler() -> Result<()> {
    let jdk = Jdk::get()?;
    let folder = tempfile::tempdir()?;
    // jdk.compiler extends classes of the other two.
    let modules = r"regex:/(java\.base|jdk\.compiler|java\.compiler|jdk\.internal\.opt)/.*\.class";
    let mut jimage = jdk.tool("jimage");
    jimage
        .args(["extract", "--include", modules, "--dir"])
        .arg(folder.path())
        .arg(jdk.home.join("lib/modules"));
    output_of(&mut jimage)?;
    let mut classes = HashMap::new();
    for (_, path) in files_below(folder.path())? {
        let class = parse(&path)?;
        if !class.access_flags.is_module() {
            classes.insert(class.name().to_owned(), class);
        }
    }
    ensure!(classes.contains_key("java/lang/Object") && classes.contains_key("com/sun/tools/javac/Main"));
    classes.values().try_for_each(|class| check_class(Hierarchy { classes: &classes, class }))
}

#[test]
fn null_pointer_messages_are_those_of_hotspot() -> Result<()> {
    let jdk = Jdk::get()?;
    for debug_information in ["-g", "-g:lines"] {
        let folder = tempfile::tempdir()?;
        let source = test_data("class_files/NullPointerCases.java");
        output_of(jdk.tool("javac").args([debug_information, "-d"]).arg(folder.path()).arg(source))?;
        let report = output_of(jdk.tool("java").arg("-cp").arg(folder.path()).arg("NullPointerCases"))?;
        ensure!(report.lines().count() > 50, "too few cases ran: {report}");

        // A stack trace gives the line but not the bci, so any instruction on that line may be the one.
        let class = parse(&folder.path().join("NullPointerCases.class"))?;
        let mut ours = Vec::new();
        for method in &class.methods {
            let code = class.code(method).context("a method has no code")?;
            for (bci, _) in code.instructions() {
                let message = null_pointer_message(&class, method, &code, bci).unwrap_or("null".into());
                ours.extend(code.line_number(bci).map(|line| format!("{line} {message}")));
            }
        }
        let missing: Vec<_> = report.lines().filter(|line| !ours.iter().any(|ours| ours == line)).collect();
        ensure!(missing.is_empty(), "with {debug_information}, only HotSpot says:\n{}", missing.join("\n"));
    }
    Ok(())
}
