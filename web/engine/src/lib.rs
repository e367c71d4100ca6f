//! The browser's host: one VM in a Web Worker, on an operating system that is all in memory.
//!
//! `js/engine/worker.js` hands each message to the [`Host`], and lets it [advance](Host::advance) in between.
//! The VM is either the compiler's ([`javac`]) or a program's ([`program`]). It claims fixed addresses of the
//! instance's memory, so an instance holds one VM in its life.

#![cfg(target_arch = "wasm32")]

mod browser;
mod claim;
mod crash;
mod debugger;
mod fuel;
mod fusing;
mod images;
mod insertion;
mod javac;
mod last_words;
mod machine;
mod main_class;
mod observer;
mod plug_ins;
mod program;
mod standby;
mod system;
mod wasm;

use std::rc::Rc;

use js_sys::{Function, Uint8Array};
use siphon_protocol::{Command, PackedJdk};
use wasm_bindgen::prelude::*;

use crate::javac::{Compiler, Job};
pub use crate::plug_ins::choose_plug_ins;
use crate::program::Program;
use crate::system::clock::Tape;
use crate::system::{JdkFiles, System};

#[wasm_bindgen]
pub struct Host {
    system: Rc<System>,
    role: Role,
    tape: Option<Tape>,
}

enum Role {
    /// The VM has not started, or has ended.
    Idle,
    Compiler(Compiler),
    Program(Program),
}

#[wasm_bindgen]
impl Host {
    /// `jdk` is a [`PackedJdk`], and `layers` are the boot image's. `fetch` gives a compressed `"chunk"`,
    /// `"bundle"` or `"part"` by its number, or throws.
    #[wasm_bindgen(constructor)]
    pub fn new(
        jdk: JsValue,
        layers: Vec<Uint8Array>,
        bundles: Vec<Uint8Array>,
        fetch: Function,
    ) -> Result<Host, JsError> {
        crash::watch();
        images::set_layers(layers);
        let jdk: PackedJdk = serde_wasm_bindgen::from_value(jdk)?;
        let system = System::new(&jdk, JdkFiles::new(&jdk, bundles, fetch))?;
        Ok(Host { system: Rc::new(system), role: Role::Idle, tape: None })
    }

    /// For the site's build: makes the next layer of the boot image.
    pub fn rehearse(&self) -> Result<Vec<u8>, JsError> {
        images::rehearse(&self.system).map_err(|refusal| JsError::new(&refusal.to_string()))
    }

    /// For the site's build: each position and length that has been read of the module image.
    pub fn reads(&self) -> Result<JsValue, JsError> {
        Ok(serde_wasm_bindgen::to_value(&*self.system.jdk_files.reads.borrow())?)
    }

    /// Has the program's run recorded, so that the debugger can move it. Call this before it starts.
    pub fn record(&mut self, tape: Tape) {
        self.tape = Some(tape);
    }

    /// Takes a [`Command`].
    pub fn receive(&mut self, command: JsValue) -> Result<(), JsError> {
        match (serde_wasm_bindgen::from_value(command)?, &mut self.role) {
            (start @ (Command::StartCompiler | Command::StartAssistant), role) => {
                let job = if let Command::StartCompiler = start { Job::Compiling } else { Job::Assisting };
                plug_ins::forget_choice();
                *role = Compiler::start(&self.system, job).map_or(Role::Idle, Role::Compiler);
            }
            (Command::StartStandby { options, jars }, role) => {
                *role = Program::stand_by(&self.system, &options, &jars, self.tape.take())
                    .map_or(Role::Idle, Role::Program);
            }
            (Command::Compile(compilation), Role::Compiler(compiler)) => compiler.compile(&compilation),
            (Command::Ask { program, question }, Role::Compiler(compiler)) => {
                compiler.ask(&program, &question)
            }
            (Command::Run(launch), Role::Program(program)) => program.run(launch),
            (Command::Input { bytes }, Role::Program(program)) => program.machine.add_input(&bytes),
            (Command::EndInput, Role::Program(program)) => program.machine.end_input(),
            (Command::OutputHeard, Role::Program(program)) => program.note_output_heard(),
            (Command::Inspect { focus }, Role::Program(program)) => program.inspect(&focus),
            // The VM has ended, and the page had not heard yet.
            _ => {}
        }
        Ok(())
    }

    /// Runs the VM for a slice of time. Gives the milliseconds after which it has more to do, or nothing if
    /// only a message can change that.
    pub fn advance(&mut self) -> Option<u32> {
        match &mut self.role {
            Role::Idle => None,
            Role::Compiler(compiler) => compiler.advance(),
            Role::Program(program) => program.advance(),
        }
    }
}
