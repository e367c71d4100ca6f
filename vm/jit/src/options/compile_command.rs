//! `-XX:CompileCommand=DIRECTIVE,PATTERN`, in HotSpot's syntax.
//!
//! A pattern is `java.lang.String::indexOf` or `java/lang/String.indexOf`. Either name may start or end with `*`,
//! and a descriptor, or the start of one, may follow.

use super::flags::{FlagError, FlagValue, Setting, Written};

const FORM: &str = "exclude|compileonly|inline|dontinline|log,Class::method";

/// HotSpot's other commands. It also has options, whose names start with a capital.
const FOREIGN_COMMANDS: &[&str] = &["quiet", "help", "print", "break", "option", "blackhole"];

/// All the commands that were given. Each use of the flag adds one.
#[derive(Clone, Debug, Default)]
pub struct CompileCommands(Vec<Command>);

/// What a command says of the methods that match its pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    /// Neither compile nor inline it.
    Exclude,
    /// Compile no method but these. They may still inline others.
    CompileOnly,
    /// Inline it, whatever its size.
    Inline,
    /// Never inline it. It may still be compiled by itself.
    DontInline,
    /// Keep the details of its compilations, even if it is the library's.
    Log,
}

#[derive(Clone, Debug)]
struct Command {
    text: String,
    directive: Directive,
    /// With slashes, as in a class file.
    class: String,
    method: String,
    descriptor: String,
}

impl CompileCommands {
    /// Whether any command has this directive, whatever its pattern.
    pub fn uses(&self, directive: Directive) -> bool {
        self.0.iter().any(|command| command.directive == directive)
    }

    /// Whether a command with this directive matches the method. The class's name may have dots or slashes.
    pub fn apply_to(&self, directive: Directive, class: &str, method: &str, descriptor: &str) -> bool {
        self.0.iter().any(|command| {
            command.directive == directive
                && matches(&command.method, method)
                && matches(&command.class, &class.replace('.', "/"))
                && descriptor.starts_with(&command.descriptor)
        })
    }
}

impl Setting for CompileCommands {
    fn value(&self) -> FlagValue {
        FlagValue::Names(self.0.iter().map(|command| command.text.clone()).collect())
    }

    fn set(&mut self, written: Written) -> Result<(), FlagError> {
        let word = written.value(FORM, |text| text.split([',', ' ']).next())?;
        match written.value(FORM, Command::parse) {
            Err(_) if FOREIGN_COMMANDS.contains(&word) || word.starts_with(char::is_uppercase) => {
                Err(FlagError::Foreign)
            }
            parsed => parsed.map(|command| self.0.push(command)),
        }
    }
}

impl Command {
    fn parse(text: &str) -> Option<Command> {
        let (directive, pattern) = text.split_once([',', ' '])?;
        let directive = match directive.to_ascii_lowercase().as_str() {
            "exclude" => Directive::Exclude,
            "compileonly" => Directive::CompileOnly,
            "inline" => Directive::Inline,
            "dontinline" => Directive::DontInline,
            "log" => Directive::Log,
            _ => return None,
        };
        let (names, descriptor) = pattern.split_at(pattern.find('(').unwrap_or(pattern.len()));
        let names = names.trim_matches([',', ' ']);
        let (class, method) = names.split_once("::").or_else(|| names.rsplit_once(['.', ',', ' ']))?;
        let is_name = |name: &str| !name.is_empty() && !name.trim_matches('*').contains('*');
        (is_name(class) && is_name(method)).then(|| Command {
            text: text.into(),
            directive,
            class: class.replace('.', "/"),
            method: method.into(),
            descriptor: descriptor.into(),
        })
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let fixed = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(fixed),
        (true, false) => name.ends_with(fixed),
        (false, true) => name.starts_with(fixed),
        (false, false) => name == fixed,
    }
}
