//! The `DiagnosticCommand` bean, which offers some of the commands of HotSpot's `jcmd`.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use siphon_core::{ClassId, Cx, Handle, Natives, Ref, Result, Throw, Vm, arguments};

use super::{heap_summary, thread_dump};
use crate::properties::{VM_NAME, VM_VERSION};

const INFO: &str = "com/sun/management/internal/DiagnosticCommandInfo";
const ARGUMENT_INFO: &str = "com/sun/management/internal/DiagnosticCommandArgumentInfo";
const STRING: &str = "Ljava/lang/String;";

struct Command {
    name: &'static str,
    description: &'static str,
    impact: &'static str,
    /// Each with its meaning. All are off unless they are given.
    switches: &'static [(&'static str, &'static str)],
    /// It is told which switches are on.
    run: fn(&mut Vm, &[&str]) -> String,
}

const COMMANDS: &[Command] = &[
    Command {
        name: "Thread.print",
        description: "Shows each thread's stack and locks, and any deadlocks.",
        impact: "Medium",
        switches: &[("-l", "also show the locks of java.util.concurrent"), ("-e", "has no effect")],
        run: |vm, switches| thread_dump(vm, switches.contains(&"-l")),
    },
    Command {
        name: "GC.class_histogram",
        description: "Counts the objects of each class, and their bytes.",
        impact: "High",
        switches: &[("-all", "do not collect garbage first")],
        run: class_histogram,
    },
    Command {
        name: "GC.heap_info",
        description: "Shows how full each space is.",
        impact: "Low",
        switches: &[],
        run: |vm, _| heap_summary(vm),
    },
    Command {
        name: "GC.run",
        description: "Collects garbage.",
        impact: "High",
        switches: &[],
        run: |vm, _| {
            vm.collect_garbage();
            String::new()
        },
    },
    Command {
        name: "VM.uptime",
        description: "Says for how long the VM has run.",
        impact: "Low",
        switches: &[],
        run: |vm, _| format!("{:.3} s\n", vm.uptime() as f64 / 1e9),
    },
    Command {
        name: "VM.version",
        description: "Names the VM and its version.",
        impact: "Low",
        switches: &[],
        run: |_, _| format!("{VM_NAME} version {VM_VERSION}\n"),
    },
];

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("com/sun/management/internal/DiagnosticCommandImpl")
        // It would tell of a change in the commands, and there is none.
        .nothing(&["setNotificationEnabled"])
        .native("getDiagnosticCommands", |vm: &mut Vm, _: Ref| {
            vm.new_string_array(COMMANDS.iter().map(|command| command.name))
        })
        .task("getDiagnosticCommandInfo", infos)
        .native("executeDiagnosticCommand", |vm: &mut Vm, _: Ref, line: Ref| {
            let line = vm.string(line);
            execute(vm, &line).map(|text| vm.new_string(&text))
        });
}

fn find(name: &str) -> Result<&'static Command> {
    let command = COMMANDS.iter().find(|command| command.name == name);
    command.ok_or_else(|| Throw::illegal_argument("Unknown diagnostic command"))
}

fn execute(vm: &mut Vm, line: &str) -> Result<String> {
    let mut words = line.split_whitespace();
    let command = match words.next().unwrap_or_default() {
        // The library asks for this by itself.
        "help" => return find(words.next().unwrap_or_default()).map(help),
        name => find(name)?,
    };
    let mut switches = Vec::new();
    for word in words {
        let (name, value) = word.split_once('=').unwrap_or((word, "true"));
        let is_known = command.switches.iter().any(|&(known, _)| known == name);
        match value.to_lowercase().parse() {
            Ok(is_on) if is_known => switches.extend(Some(name).filter(|_| is_on)),
            _ => {
                return Err(Throw::illegal_argument(format!(
                    "Unknown argument '{word}' in diagnostic command."
                )));
            }
        }
    }
    Ok((command.run)(vm, &switches))
}

fn help(command: &Command) -> String {
    let switches = command.switches.iter().map(|(name, meaning)| format!("\t{name} : {meaning}\n"));
    format!("{}\n{}\n{}", command.name, command.description, switches.collect::<String>())
}

async fn infos(mut cx: Cx, _this: Handle, names: Handle) -> Result<Ref> {
    let names: Vec<String> = cx.elements(names.get()).into_iter().map(|name| cx.string(name)).collect();
    let mut infos = Vec::new();
    for name in names {
        infos.push(new_info(&mut cx, find(&name)?).await?);
    }
    let class = cx.library_class(INFO);
    Ok(cx.new_array_of(class, &infos.iter().map(Handle::get).collect::<Vec<_>>()))
}

async fn new_info(cx: &mut Cx, command: &Command) -> Result<Handle> {
    let switches = cx.construct("java/util/ArrayList", "()V", []).await?;
    for &(name, meaning) in command.switches {
        let [name, meaning, kind, default] =
            [name, meaning, "BOOLEAN", "false"].map(|text| cx.new_string(text));
        let arguments = arguments![name, meaning, kind, default, false, true, false, -1];
        let switch = cx.construct(ARGUMENT_INFO, &format!("({}ZZZI)V", STRING.repeat(4)), arguments).await?;
        cx.call_virtual("add", "(Ljava/lang/Object;)Z", arguments![&switches, &switch]).await?;
    }
    let [name, description, impact] =
        [command.name, command.description, command.impact].map(|text| cx.new_string(text));
    let arguments = arguments![name, description, impact, true, &switches];
    cx.construct(INFO, &format!("({}ZLjava/util/List;)V", STRING.repeat(3)), arguments).await
}

fn class_histogram(vm: &mut Vm, switches: &[&str]) -> String {
    if !switches.contains(&"-all") {
        vm.collect_garbage();
    }
    let mut tallies = FxHashMap::<ClassId, (u64, u64)>::default();
    for (object, size) in vm.objects() {
        let (count, bytes) = tallies.entry(vm.class_of(object)).or_default();
        *count += 1;
        *bytes += u64::from(size);
    }
    let mut rows: Vec<_> = tallies.into_iter().map(|(class, tally)| (vm[class].java_name(), tally)).collect();
    rows.sort_by_cached_key(|(name, (_, bytes))| (Reverse(*bytes), name.clone()));
    let mut text = format!(" num     #instances         #bytes  class name\n{}\n", "-".repeat(46));
    for (rank, (name, (count, bytes))) in (1..).zip(&rows) {
        text += &format!("{rank:4}: {count:13} {bytes:14}  {name}\n");
    }
    let count: u64 = rows.iter().map(|(_, (count, _))| count).sum();
    text + &format!("Total {count:13} {:14}\n", vm.heap().used())
}
