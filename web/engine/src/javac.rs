//! The VM that runs javac. It is the other end of the driver in `web/java`, whose `Server.java` describes the
//! format on the wire.

use std::cell::Cell;
use std::rc::Rc;

use siphon_core::Outcome;
use siphon_jdk::CommandLine;
use siphon_jdk::boot_image::{self, Layer, Thoroughness};
use siphon_protocol::{Compilation, File, Report, Stream};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::browser;
use crate::machine::{self, Allowance, Machine, Refusal};
use crate::system::{CLASSES, System};

const COMMAND_LINE: &[&str] = &[
    // javac spreads its time over thousands of methods, and only the hottest repay a browser's work on them.
    "-XX:Tiers=baseline",
    "-XX:CompileThreshold=10000",
    "--add-exports=java.base/jdk.internal.jimage=ALL-UNNAMED",
    "-cp",
    CLASSES,
    "siphon.compiler.Server",
];

/// A stack that doubles up to the default `-Xss` takes 16 MB on the way.
const USUAL: Allowance = Allowance { heap: 128, native_area: 24 };
const ROOMY: Allowance = Allowance { heap: 512, ..USUAL };

thread_local!(static ALLOWANCE: Cell<Allowance> = const { Cell::new(USUAL) });

/// For a large program. Call this before the compiler starts.
#[wasm_bindgen(js_name = makeCompilerRoomy)]
pub fn make_roomy() {
    ALLOWANCE.set(ROOMY);
}

macro_rules! driver_classes {
    ($($name:literal)*) => {&[$((
        concat!("siphon/compiler/", $name, ".class"),
        include_bytes!(concat!("../../java/classes/siphon/compiler/", $name, ".class")),
    )),*]};
}

const DRIVER_CLASSES: &[(&str, &[u8])] =
    driver_classes!("MemoryFile" "MemoryFileManager" "OutputFile" "Platform" "PlatformModule" "Server");

pub struct Compiler {
    machine: Machine,
    /// What has come of the next reply.
    reply: Vec<u8>,
    /// Its standard error, which is empty unless javac itself fails.
    complaints: Vec<u8>,
}

impl Compiler {
    /// Starts to boot. If the VM cannot start, the page is told why.
    pub fn start(system: &Rc<System>) -> Option<Compiler> {
        let machine = driver(system).and_then(|command| Machine::launch(system, command));
        let machine = machine.map_err(|refusal| match refusal {
            Refusal::Launcher(error) => browser::fail(format!("The compiler could not start. {error}")),
            Refusal::Host(message) => browser::fail(message),
        });
        Some(Compiler { machine: machine.ok()?, reply: Vec::new(), complaints: Vec::new() })
    }

    pub fn compile(&mut self, compilation: &Compilation) {
        self.machine.add_input(&encode_request(compilation));
    }

    pub fn advance(&mut self) -> Option<u32> {
        let outcome = self.machine.vm.run();
        for (stream, bytes) in self.machine.system.streams.borrow_mut().output.drain(..) {
            if stream == Stream::Stdout { &mut self.reply } else { &mut self.complaints }.extend(bytes);
        }
        if let Outcome::Exited(_) = outcome {
            browser::fail(format!("The compiler failed:\n{}", String::from_utf8_lossy(&self.complaints)));
        } else if let Some(report) = decode_reply(&self.reply) {
            self.reply.clear();
            browser::report(&report);
        }
        self.machine.delay_after(outcome)
    }
}

/// Gives the command that runs the driver.
fn driver(system: &System) -> Result<CommandLine, Refusal> {
    for (path, bytes) in DRIVER_CLASSES {
        system.add_file(&format!("{CLASSES}/{path}"), bytes).expect("a new file system has room");
    }
    let mut command = machine::command_line_within(ALLOWANCE.get(), system, COMMAND_LINE)?;
    // No message can concern a compilation that is under way.
    command.options.yield_interval = None;
    Ok(command)
}

/// The VM that becomes the boot image's layer for javac. It compiles a good program and a wrong one.
pub fn launch_rehearsal(system: &Rc<System>) -> Result<Machine, Refusal> {
    let mut command = driver(system)?;
    boot_image::make_rehearsal(&mut command, Layer::Compiler, Thoroughness::Small);
    let mut machine = Machine::launch(system, command)?;
    for text in [boot_image::TOUR_SOURCE, "void main() { int x = missing(\"\"); }"] {
        let sources = vec![File { path: "Tour.java".into(), bytes: text.into() }];
        machine.add_input(&encode_request(&Compilation {
            sources,
            classes: Vec::new(),
            options: Vec::new(),
            keeps_names: true,
        }));
    }
    machine.end_input();
    Ok(machine)
}

fn encode_request(compilation: &Compilation) -> Vec<u8> {
    let mut request = Writer(Vec::new());
    let mut options = javac_options(&compilation.options);
    options.extend(compilation.keeps_names.then_some("-g"));
    request.list(&options, |request, option| request.blob(option.as_bytes()));
    request.list(&compilation.sources, Writer::file);
    let api =
        siphon_jdk::API_CLASSES.iter().map(|&(path, bytes)| File { path: path.into(), bytes: bytes.into() });
    let api: Vec<File> = api.collect();
    request.list(&api.iter().chain(&compilation.classes).collect::<Vec<_>>(), |request, file| {
        request.file(file)
    });
    request.0
}

/// Gives `None` while the reply is incomplete.
fn decode_reply(bytes: &[u8]) -> Option<Report> {
    let mut reply = Reader(Reader(bytes).blob()?);
    let succeeded = reply.int()? == 1;
    let diagnostics = reply.text()?;
    let files = (0..reply.int()?).map(|_| Some(File { path: reply.text()?, bytes: reply.blob()?.to_vec() }));
    Some(Report::Compiled { succeeded, diagnostics, classes: files.collect::<Option<_>>()? })
}

/// Picks out the VM's options that decide what a program may use.
fn javac_options(vm_options: &[String]) -> Vec<&str> {
    let mut vm_options = vm_options.iter().map(String::as_str);
    let mut options = Vec::new();
    while let Some(option) = vm_options.next() {
        match option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value))) {
            ("--enable-preview", _) => options.extend([option, "--source=25", "-Xlint:-preview"]),
            (name @ ("--add-exports" | "--add-modules" | "--limit-modules"), value) => {
                options.push(name);
                options.extend(value.or_else(|| vm_options.next()));
            }
            _ => {}
        }
    }
    options
}

struct Writer(Vec<u8>);

impl Writer {
    fn int(&mut self, value: usize) {
        self.0.extend((value as u32).to_be_bytes());
    }

    fn blob(&mut self, bytes: &[u8]) {
        self.int(bytes.len());
        self.0.extend(bytes);
    }

    fn file(&mut self, file: &File) {
        self.blob(file.path.as_bytes());
        self.blob(&file.bytes);
    }

    fn list<T>(&mut self, items: &[T], write_item: impl Fn(&mut Writer, &T)) {
        self.int(items.len());
        for item in items {
            write_item(self, item);
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn int(&mut self) -> Option<usize> {
        Some(u32::from_be_bytes(self.0.split_off(..4)?.try_into().ok()?) as usize)
    }

    fn blob(&mut self) -> Option<&'a [u8]> {
        let length = self.int()?;
        self.0.split_off(..length)
    }

    fn text(&mut self) -> Option<String> {
        Some(String::from_utf8_lossy(self.blob()?).into_owned())
    }
}
