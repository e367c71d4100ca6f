//! The other end of the javac driver in `web/compiler`, whose `Server.java` describes the format on the wire.

use siphon_protocol::{Compilation, File, Report};

pub const MAIN_CLASS: &str = "siphon.compiler.Server";
pub const VM_OPTIONS: [&str; 1] = ["--add-exports=java.base/jdk.internal.jimage=ALL-UNNAMED"];

macro_rules! driver_classes {
    ($($name:literal)*) => {&[$((
        concat!("siphon/compiler/", $name, ".class"),
        include_bytes!(concat!("../../compiler/classes/siphon/compiler/", $name, ".class")),
    )),*]};
}

pub const DRIVER_CLASSES: &[(&str, &[u8])] =
    driver_classes!("MemoryFile" "MemoryFileManager" "OutputFile" "Platform" "PlatformModule" "Server");

pub fn encode_request(compilation: &Compilation) -> Vec<u8> {
    let mut request = Writer(Vec::new());
    request.list(&javac_options(&compilation.options), |request, option| request.blob(option.as_bytes()));
    request.list(&compilation.sources, Writer::file);
    request.list(&compilation.classes, Writer::file);
    request.0
}

/// Gives `None` while the reply is incomplete.
pub fn decode_reply(bytes: &[u8]) -> Option<Report> {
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
        items.iter().for_each(|item| write_item(self, item));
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
