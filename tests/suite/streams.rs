//! A pipe that is closed or full, a full disk, and signals. Each scene is played with `java` and with Siphon.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use siphon_tests::{Jdk, cached_folder, run, siphon, test_data};
use tempfile::{NamedTempFile, TempDir};
use wait_timeout::ChildExt;

use crate::trial;

/// Gets the VM's command, and gives its standard error and exit code.
type Scene = fn(Command) -> Result<String>;

/// With a part of what OpenJDK must say.
const SCENES: &[(&str, Scene, &str)] = &[
    ("closed_pipe", closed_pipe, "Broken pipe"),
    ("full_pipe", full_pipe, "read 2000000"),
    ("ctrl_c_with_full_pipe", |vm| interrupt(vm, "flood"), "hook\nexit status: 130"),
    ("ctrl_c_while_computing", |vm| interrupt(vm, "spin"), "hook\nexit status: 130"),
    ("ctrl_c_while_reading", |vm| interrupt(vm, "read"), "hook\nexit status: 130"),
    ("ctrl_c_while_copying", |vm| interrupt(vm, "copy"), "hook\nexit status: 130"),
    ("quit_while_computing", |vm| quit(vm, "spin"), "RUNNABLE\n\tat Streams.main\nhook\nexit status: 130"),
    ("quit_while_reading", |vm| quit(vm, "read"), "\t- locked \n\tat Streams.main\nhook\nexit status: 130"),
    ("own_handlers", |vm| finish(start(with_ctrl_c(&vm)?.arg("signals"))?), "handled INT"),
    ("closed_by_the_program", closed_by_the_program, "child\n0"),
    ("killed_with_a_mapping", killed_with_a_mapping, "kept"),
    ("file_size_limit", file_size_limit, "File too large"),
];
/// These need Linux's `/dev/full`.
const FULL_DISKS: &[(&str, Scene, &str)] = &[
    ("full_disk", |mut vm| finish(start(vm.args(["file", "/dev/full"]))?), "No space left"),
    ("output_to_full_disk", output_to_full_disk, "No space left"),
];

pub fn trials() -> Vec<Trial> {
    let scenes = SCENES.iter().chain(FULL_DISKS.iter().filter(|_| cfg!(target_os = "linux")));
    let check = |&(name, scene, expected): &(&str, Scene, &'static str)| {
        trial(format!("streams::{name}"), move || {
            let sources = [test_data("streams/Streams.java")];
            let classes = cached_folder("streams", &sources, |folder| {
                run(Jdk::get()?.tool("javac").arg("-d").arg(folder).args(&sources), "")?
                    .expect_exit_code(0)
                    .map(drop)
            })?;
            let [oracle, outcome] = [Jdk::get()?.tool("java"), siphon()?].map(|mut vm| {
                vm.arg("-cp").arg(&classes).arg("Streams");
                scene(vm)
            });
            let oracle = oracle.context("on OpenJDK")?;
            let outcome = outcome?;
            ensure!(oracle.contains(expected), "expected {expected:?} of OpenJDK, but got:\n{oracle}");
            ensure!(outcome == oracle, "Siphon:\n{outcome}\nOpenJDK:\n{oracle}");
            Ok(())
        })
    };
    scenes.map(check).collect()
}

fn start(vm: &mut Command) -> Result<Child> {
    Ok(vm.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn()?)
}

fn finish(mut child: Child) -> Result<String> {
    // Waiting would close it.
    let _input = child.stdin.take();
    let Some(status) = child.wait_timeout(Duration::from_secs(300))? else {
        child.kill()?;
        anyhow::bail!("still running after 300 s");
    };
    Ok(format!("{}{status}", io::read_to_string(child.stderr.context("stderr is piped")?)?))
}

/// Reads the line that says so.
fn await_waiting(child: &mut Child) -> Result<()> {
    let mut line = String::new();
    BufReader::with_capacity(1, child.stderr.as_mut().context("stderr is piped")?).read_line(&mut line)?;
    ensure!(line == "waiting true\n", "the program said {line:?}");
    Ok(())
}

/// The same command, run by the words before it.
fn wrapped(words: &[&str], vm: &Command) -> Result<Command> {
    let mut command = Jdk::get()?.command(words[0].as_ref());
    command.args(&words[1..]).arg(vm.get_program()).args(vm.get_args());
    Ok(command)
}

fn closed_pipe(mut vm: Command) -> Result<String> {
    let mut child = start(vm.arg("refused").stdout(Stdio::piped()))?;
    child.stdout.take().context("stdout is piped")?.read_exact(&mut [0; 5])?;
    finish(child)
}

/// The main thread goes on while the writer waits, and nothing is lost.
fn full_pipe(mut vm: Command) -> Result<String> {
    let mut child = start(vm.arg("flood").stdout(Stdio::piped()))?;
    await_waiting(&mut child)?;
    let size = io::copy(&mut child.stdout.take().context("stdout is piped")?, &mut io::sink())?;
    Ok(format!("read {size}\n{}", finish(child)?))
}

/// The reader comes to the end while the program still runs.
fn closed_by_the_program(mut vm: Command) -> Result<String> {
    let mut child = start(vm.arg("close").stdout(Stdio::piped()))?;
    let output = io::read_to_string(child.stdout.take().context("stdout is piped")?)?;
    drop(child.stdin.take());
    Ok(output + &finish(child)?)
}

fn killed_with_a_mapping(mut vm: Command) -> Result<String> {
    let file = NamedTempFile::new()?;
    let mut child = start(vm.arg("map").arg(file.path()))?;
    await_waiting(&mut child)?;
    child.kill()?;
    Ok(finish(child)? + &io::read_to_string(file)?)
}

/// A shell has the tests ignore Ctrl-C if it runs them in the background.
fn with_ctrl_c(vm: &Command) -> Result<Command> {
    wrapped(if cfg!(target_os = "linux") { &["env", "--default-signal=INT"] } else { &["env"] }, vm)
}

fn interrupt(vm: Command, activity: &str) -> Result<String> {
    let mut child = start(with_ctrl_c(&vm)?.arg(activity).stdout(Stdio::piped()))?;
    await_waiting(&mut child)?;
    send("INT", &child)?;
    finish(child)
}

fn send(signal: &str, child: &Child) -> Result<()> {
    ensure!(Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).status()?.success());
    Ok(())
}

/// Gives the main thread's part of the dump, without addresses and lines. The program goes on until Ctrl-C.
fn quit(vm: Command, activity: &str) -> Result<String> {
    let mut child = start(with_ctrl_c(&vm)?.arg(activity).stdout(Stdio::piped()))?;
    await_waiting(&mut child)?;
    let mut lines =
        BufReader::new(child.stdout.take().context("stdout is piped")?).lines().map_while(Result::ok);
    loop {
        send("QUIT", &child)?;
        let dump: Vec<String> = lines.by_ref().take_while(|line| line != "Heap").collect();
        let main = dump.iter().skip_while(|line| !line.starts_with("\"main\" #")).skip(1);
        let main = main.take_while(|line| !line.is_empty()).filter_map(|line| line.split(['(', '<']).next());
        let main = main.collect::<Vec<_>>().join("\n");
        // It may not have got there yet.
        if dump.is_empty()
            || main.contains(if activity == "read" { "readBytes" } else { "RUNNABLE\n\tat Streams" })
        {
            send("INT", &child)?;
            return Ok(format!("{main}\n{}", finish(child)?));
        }
    }
}

fn file_size_limit(mut vm: Command) -> Result<String> {
    let folder = TempDir::new()?;
    vm.arg("file").arg(folder.path().join("large"));
    finish(start(&mut wrapped(&["sh", "-c", "ulimit -f 2000; exec \"$@\"", "sh"], &vm)?)?)
}

fn output_to_full_disk(mut vm: Command) -> Result<String> {
    finish(start(vm.arg("refused").stdout(File::create("/dev/full")?))?)
}
