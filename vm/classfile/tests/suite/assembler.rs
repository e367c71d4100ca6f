//! An assembler that will write any class file, however wrong.
//!
//! Statements end at `;` followed by a space, or at a line's end. Each is one of:
//!
//! - an instruction, such as `bipush 7`, `ifeq done` or `getfield T count I`;
//! - a label, `done:`;
//! - a stack map frame, `frame I java/lang/String / new@label`, with the locals and then the stack;
//! - `catch START END HANDLER [CLASS]`, `line NUMBER` or `variable SLOT NAME START END`;
//! - `limits STACK LOCALS`, or raw `bytes 1 2 3`.

use std::collections::HashMap;

use siphon_classfile::{ClassFile, Code, FormatError, OPCODES, descriptor};

pub const STATIC: u16 = 0x0009;
pub const INSTANCE: u16 = 0x0001;

/// A class named `T`.
pub struct Class {
    pub version: (u16, u16),
    pub flags: u16,
    pub superclass: &'static str,
    pub interfaces: Vec<&'static str>,
    pub attributes: Vec<Vec<u8>>,
    constants: Vec<Vec<u8>>,
    fields: Vec<Vec<u8>>,
    methods: Vec<Vec<u8>>,
}

pub fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

fn list(items: &[Vec<u8>]) -> Vec<u8> {
    [words(&[items.len() as u16]), items.concat()].concat()
}

impl Class {
    pub fn new(major_version: u16) -> Class {
        Class {
            version: (major_version, 0),
            flags: 0x21,
            superclass: "java/lang/Object",
            interfaces: vec![],
            attributes: vec![],
            constants: vec![],
            fields: vec![],
            methods: vec![],
        }
    }

    /// A class with one method, such as `f(I)V`. It is static unless it is a constructor or is named `m`.
    pub fn with_method(major_version: u16, signature: &str, source: &str) -> Class {
        let mut class = Class::new(major_version);
        let is_instance = signature.starts_with("<init>") || signature.starts_with("m(");
        class.method(if is_instance { INSTANCE } else { STATIC }, signature, source);
        class
    }

    pub fn constant(&mut self, tag: u8, contents: &[u8]) -> u16 {
        let entry = [&[tag], contents].concat();
        if !self.constants.contains(&entry) {
            self.constants.push(entry.clone());
            self.constants.extend(matches!(tag, 5 | 6).then(Vec::new));
        }
        self.constants.iter().position(|known| *known == entry).unwrap() as u16 + 1
    }

    pub fn raw_utf8(&mut self, bytes: &[u8]) -> u16 {
        self.constant(1, &[&words(&[bytes.len() as u16]), bytes].concat())
    }

    pub fn utf8(&mut self, text: &str) -> u16 {
        self.raw_utf8(text.as_bytes())
    }

    pub fn class(&mut self, name: &str) -> u16 {
        let name = self.utf8(name);
        self.constant(7, &words(&[name]))
    }

    pub fn member(&mut self, tag: u8, class: &str, name: &str, descriptor: &str) -> u16 {
        let name_and_type = words(&[self.utf8(name), self.utf8(descriptor)]);
        let contents = words(&[self.class(class), self.constant(12, &name_and_type)]);
        self.constant(tag, &contents)
    }

    pub fn attribute(&mut self, name: &str, contents: &[u8]) -> Vec<u8> {
        [&words(&[self.utf8(name)]), &(contents.len() as u32).to_be_bytes()[..], contents].concat()
    }

    pub fn add_attribute(&mut self, name: &str, contents: &[u16]) {
        let attribute = self.attribute(name, &words(contents));
        self.attributes.push(attribute);
    }

    pub fn field(&mut self, flags: u16, name: &str, descriptor: &str, attributes: &[Vec<u8>]) {
        let field = [words(&[flags, self.utf8(name), self.utf8(descriptor)]), list(attributes)].concat();
        self.fields.push(field);
    }

    /// Adds a method, which has no code if `source` is empty.
    pub fn method(&mut self, flags: u16, signature: &str, source: &str) {
        let (name, descriptor) = signature.split_at(signature.find('(').unwrap());
        let mut attributes = vec![];
        if !source.is_empty() {
            // The first pass finds the labels.
            let labels = Body::assemble(self, source, HashMap::new()).labels;
            attributes.push(Body::assemble(self, source, labels).finish());
        }
        let method = [words(&[flags, self.utf8(name), self.utf8(descriptor)]), list(&attributes)].concat();
        self.methods.push(method);
    }

    pub fn bytes(&mut self) -> Vec<u8> {
        let names = words(&[self.flags, self.class("T"), self.class(self.superclass)]);
        let interfaces: Vec<_> =
            self.interfaces.clone().iter().map(|name| words(&[self.class(name)])).collect();
        let header =
            words(&[0xcafe, 0xbabe, self.version.1, self.version.0, self.constants.len() as u16 + 1]);
        let tables = [&interfaces, &self.fields, &self.methods, &self.attributes].map(|items| list(items));
        [header, self.constants.concat(), names, tables.concat()].concat()
    }

    pub fn parse(&mut self) -> Result<ClassFile, FormatError> {
        ClassFile::parse(self.bytes().into())
    }

    /// The parsed class and the code of its first method.
    pub fn load(&mut self) -> (ClassFile, Code) {
        let class = self.parse().unwrap();
        let code = class.code(&class.methods[0]).unwrap();
        (class, code)
    }
}

struct Body<'a> {
    class: &'a mut Class,
    labels: HashMap<String, u16>,
    limits: [u16; 2],
    code: Vec<u8>,
    next_frame: u16,
    frames: Vec<Vec<u8>>,
    handlers: Vec<Vec<u8>>,
    lines: Vec<Vec<u8>>,
    variables: Vec<Vec<u8>>,
}

impl<'a> Body<'a> {
    fn assemble(class: &'a mut Class, source: &str, labels: HashMap<String, u16>) -> Self {
        let (frames, handlers, lines, variables) = Default::default();
        let mut body = Body {
            class,
            labels,
            limits: [8, 8],
            code: vec![],
            next_frame: 0,
            frames,
            handlers,
            lines,
            variables,
        };
        for statement in source.lines().flat_map(|line| line.split("; ")) {
            body.statement(&statement.split_whitespace().collect::<Vec<_>>());
        }
        body
    }

    fn finish(self) -> Vec<u8> {
        let tables = [
            ("StackMapTable", self.frames),
            ("LineNumberTable", self.lines),
            ("LocalVariableTable", self.variables),
        ];
        let tables = tables.iter().filter(|(_, rows)| !rows.is_empty());
        let attributes: Vec<_> = tables.map(|(name, rows)| self.class.attribute(name, &list(rows))).collect();
        let header = words(&[self.limits[0], self.limits[1], 0, self.code.len() as u16]);
        self.class.attribute("Code", &[header, self.code, list(&self.handlers), list(&attributes)].concat())
    }

    /// A label, or a bci written as a number.
    fn label(&self, name: &str) -> u16 {
        name.parse().unwrap_or_else(|_| self.labels.get(name).copied().unwrap_or(0))
    }

    fn statement(&mut self, statement: &[&str]) {
        let bci = self.code.len() as u16;
        let number = |text: &str| text.parse::<i32>().unwrap() as u16;
        match *statement {
            [] => {}
            [label, ref rest @ ..] if label.ends_with(':') => {
                self.labels.insert(label.trim_end_matches(':').into(), bci);
                self.statement(rest);
            }
            ["limits", stack, locals] => self.limits = [number(stack), number(locals)],
            ["bytes", ref bytes @ ..] => self.code.extend(bytes.iter().map(|byte| number(byte) as u8)),
            ["line", line] => self.lines.push(words(&[bci, number(line)])),
            ["variable", slot, name, start, end] => {
                let (start, length) = (self.label(start), self.label(end).saturating_sub(self.label(start)));
                self.variables.push(words(&[
                    start,
                    length,
                    self.class.utf8(name),
                    self.class.utf8("I"),
                    number(slot),
                ]));
            }
            ["catch", start, end, handler, ref caught @ ..] => {
                let caught = caught.first().map_or(0, |name| self.class.class(name));
                self.handlers.push(words(&[self.label(start), self.label(end), self.label(handler), caught]));
            }
            ["frame", ref types @ ..] => {
                let mut parts = types.split(|&word| word == "/").map(|part| self.types(part));
                let types = [parts.next().unwrap(), parts.next().unwrap_or(list(&[]))].concat();
                self.frames.push([vec![255], words(&[bci - self.next_frame]), types].concat());
                self.next_frame = bci + 1;
            }
            // A frame in one of the compressed forms.
            ["rawframe", ref bytes @ ..] => {
                self.frames.push(bytes.iter().map(|byte| number(byte) as u8).collect())
            }
            [mnemonic, ref operands @ ..] => {
                self.code
                    .push(OPCODES.iter().find(|opcode| opcode.mnemonic == mnemonic).expect(mnemonic).byte);
                let operands = self.operands(bci, mnemonic, operands);
                self.code.extend(operands);
            }
        }
    }

    fn types(&mut self, names: &[&str]) -> Vec<u8> {
        let encode = |name: &&str| match ["top", "I", "F", "D", "J", "null", "this"]
            .iter()
            .position(|tag| tag == name)
        {
            Some(tag) => vec![tag as u8],
            None => match name.strip_prefix("new@") {
                Some(label) => [vec![8], words(&[self.label(label)])].concat(),
                None => [vec![7], words(&[self.class.class(name)])].concat(),
            },
        };
        list(&names.iter().map(encode).collect::<Vec<_>>())
    }

    fn operands(&mut self, bci: u16, mnemonic: &str, operands: &[&str]) -> Vec<u8> {
        let far = |label: &str| (i32::from(self.label(label)) - i32::from(bci)).to_be_bytes().to_vec();
        let int = |text: &str| text.parse::<i32>().unwrap().to_be_bytes().to_vec();
        let padding = vec![0; 3 - usize::from(bci % 4)];
        match (mnemonic, operands) {
            ("tableswitch", [default, targets @ ..]) => {
                let range = words(&[0, 0, 0, targets.len() as u16 - 1]);
                [padding, far(default), range, targets.iter().flat_map(|target| far(target)).collect()]
                    .concat()
            }
            ("lookupswitch", [default, pairs @ ..]) => {
                let cases = pairs.chunks(2).flat_map(|pair| [int(pair[0]), far(pair[1])].concat()).collect();
                [padding, far(default), words(&[0, pairs.len() as u16 / 2]), cases].concat()
            }
            ("goto_w" | "jsr_w", [label]) => far(label),
            (_, [label]) if mnemonic.starts_with("if") || matches!(mnemonic, "goto" | "jsr") => {
                far(label)[2..].into()
            }
            ("sipush", [value]) => int(value)[2..].into(),
            ("ldc_w" | "ldc2_w", [kind, value]) => words(&[match *kind {
                "int" => self.class.constant(3, &int(value)),
                "long" => self.class.constant(5, &value.parse::<i64>().unwrap().to_be_bytes()),
                "class" => self.class.class(value),
                "utf8" => self.class.utf8(value),
                _ => {
                    let text = self.class.utf8(value);
                    self.class.constant(8, &words(&[text]))
                }
            }]),
            ("new" | "anewarray" | "checkcast" | "instanceof", [class]) => words(&[self.class.class(class)]),
            ("multianewarray", [class, count]) => {
                [words(&[self.class.class(class)]), int(count)[3..].into()].concat()
            }
            ("invokeinterface", [class, name, descriptor, count @ ..]) => {
                let count = count
                    .first()
                    .map_or(descriptor::parameter_slots(descriptor) + 1, |count| count.parse().unwrap());
                words(&[self.class.member(11, class, name, descriptor), count << 8])
            }
            (_, ["interface", class, name, descriptor]) => {
                words(&[self.class.member(11, class, name, descriptor)])
            }
            (_, [class, name, descriptor]) => words(&[self.class.member(
                if descriptor.starts_with('(') { 10 } else { 9 },
                class,
                name,
                descriptor,
            )]),
            _ => operands.iter().map(|byte| int(byte)[3]).collect(),
        }
    }
}
