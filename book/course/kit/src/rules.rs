//! What work in Java may name: enough of the library to compute with, and nothing that gives the answer away.
//!
//! A class can reach only what its constant pool names. So without reflection it cannot get at the test, which shares its
//! heap. Keeping it from the host is not left to these rules.

use siphon_classfile::{ClassFile, Constant};

/// A class whose name starts otherwise is the student's own.
const PLATFORM: [&str; 9] =
    ["java/", "javax/", "jdk/", "sun/", "com/sun/", "org/w3c/", "org/xml/", "org/ietf/", "siphon/"];

const OPEN_PACKAGES: [&str; 14] = [
    "java/lang",
    "java/lang/constant",
    "java/lang/runtime",
    "java/math",
    "java/nio",
    "java/nio/charset",
    "java/util",
    "java/util/concurrent/atomic",
    "java/util/function",
    "java/util/random",
    "java/util/regex",
    "java/util/stream",
    "siphon/jit",
    "siphon/jit/ir",
];

/// By the start of their names. javac names the last three itself.
const OPEN_CLASSES: [&str; 10] = [
    "java/io/ByteArray",
    "java/io/Data",
    "java/io/IOException",
    "java/io/Serializable",
    "java/io/UncheckedIOException",
    "java/util/concurrent/Concurrent",
    "java/util/concurrent/CopyOnWrite",
    "java/lang/invoke/ConstantBootstraps",
    "java/lang/invoke/LambdaMetafactory",
    "java/lang/invoke/StringConcatFactory",
];

/// Of these classes, only the members that are listed.
const GUARDED: [(&str, &str); 21] = [
    ("java/io/PrintStream", "append flush format print printf println write"),
    ("java/lang/Class", "cast desiredAssertionStatus getName getSimpleName isArray isInstance toString"),
    ("java/lang/System", "arraycopy currentTimeMillis err identityHashCode lineSeparator nanoTime out"),
    ("java/lang/Thread", "currentThread getId getName holdsLock threadId"),
    ("java/lang/ClassLoader", ""),
    ("java/lang/Module", ""),
    ("java/lang/ModuleLayer", ""),
    ("java/lang/Package", ""),
    ("java/lang/Process", ""),
    ("java/lang/ProcessBuilder", ""),
    ("java/lang/ProcessHandle", ""),
    ("java/lang/Runtime", ""),
    ("java/lang/StackWalker", ""),
    ("java/lang/ThreadGroup", ""),
    ("java/util/Formatter", ""),
    ("java/util/ListResourceBundle", ""),
    ("java/util/PropertyResourceBundle", ""),
    ("java/util/ResourceBundle", ""),
    ("java/util/Scanner", ""),
    ("java/util/ServiceLoader", ""),
    ("java/util/Timer", ""),
];

/// Why the class is not allowed, if it is not. `forbidden` has packages, classes and members as Java spells them, and
/// bare names for the members of any class of Siphon's.
pub(crate) fn objection(file: &ClassFile, forbidden: &[String]) -> Option<String> {
    let pool = &file.constant_pool;
    // A member may also be named through a subclass.
    let supertypes = file.super_name().into_iter().chain(file.interface_names()).map(|class| (class, None));
    let members = pool.iter().filter_map(|(index, constant)| match constant {
        Constant::Fieldref { class, .. }
        | Constant::Methodref { class, .. }
        | Constant::InterfaceMethodref { class, .. } => {
            Some((pool.class_name(class), Some(pool.member(index).name)))
        }
        _ => None,
    });
    supertypes.chain(members).find_map(|(class, member)| {
        let name = [Some(class.replace('/', ".").as_str()), member.filter(|&member| member != "<init>")]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(".");
        let gives_away = |entry: &String| {
            class.starts_with("siphon/") && member == Some(entry)
                || name.strip_prefix(entry).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '$']))
        };
        let why = if forbidden.iter().any(gives_away) {
            "which this exercise does not allow."
        } else if !is_open(class, member) {
            "which no exercise allows. Work may use the library's strings, numbers, collections and streams, and \
             print. It may not reach for files, processes, the network, threads or reflection."
        } else {
            return None;
        };
        Some(format!("{} uses {name}, {why}", file.name().replace('/', ".")))
    })
}

fn is_open(class: &str, member: Option<&str>) -> bool {
    let outermost = class.split('$').next().unwrap_or_default();
    if let Some((_, members)) = GUARDED.iter().find(|(name, _)| *name == outermost) {
        return members.split(' ').any(|open| Some(open) == member);
    }
    let package = class.rsplit_once('/').map_or("", |(package, _)| package);
    !PLATFORM.iter().any(|start| class.starts_with(start))
        || OPEN_PACKAGES.contains(&package)
        || OPEN_CLASSES.iter().any(|start| class.starts_with(start))
}
