//! The VM's Rust data in an image. Each part saves its own, and serde writes that as it is.
//!
//! Only symbols and handles mean nothing outside their process. A symbol is written as its place in a list of
//! texts, and a handle as its object's address.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use siphon_heap::SavedHeap;
use siphon_jit::Symbol;
use siphon_layout::Address;

use super::steps::{from_steps, to_steps};
use crate::Vm;
use crate::classes::SavedClasses;
use crate::image_file::{BootImage, CLASS_FILES, FIELDS, METHODS, ROUTINES, SYMBOLS, TABLES, Writer};
use crate::interpreter::{Routines, Stubs};
use crate::jit::SavedCode;
use crate::lifecycle::await_end_of_run;
use crate::threads::SavedThreads;
use crate::values::{Handles, Result};

#[derive(Serialize, Deserialize)]
struct Tables {
    heap: SavedHeap,
    blocks: Vec<Range<Address>>,
    interned_strings: Vec<Address>,
    classes: SavedClasses,
    threads: SavedThreads,
    code: SavedCode,
    stubs: Stubs,
}

impl Vm {
    pub(super) fn save_tables(mut self, writer: &mut Writer) -> Result<(), String> {
        if let Some(thread) = self.scheduler.thread_at_work() {
            return Err(format!("the thread \"{}\" is still at work", self.thread_name(thread)));
        }
        let mut class_files = Vec::new();
        let (routines, stubs) = self.interpreter.routines.save();
        let mut interned_strings = Vec::from_iter(self.interned_strings.values().copied());
        // In order, they compress better.
        interned_strings.sort_unstable();
        let tables = Tables {
            heap: self.heap.save(),
            blocks: self.native_area.blocks().collect(),
            interned_strings,
            classes: self.classes.save(&*self.host, &mut class_files),
            threads: self.scheduler.save(),
            code: self.save_code(),
            stubs,
        };
        writer.set(TABLES, encode([tables])?)?;
        writer.set(SYMBOLS, encode(Symbol::all_texts())?)?;
        to_steps(self.classes.fields.values_mut());
        to_steps(self.classes.methods.values_mut());
        writer.set(FIELDS, encode(self.fields.values())?)?;
        writer.set(METHODS, encode(self.methods.values())?)?;
        writer.set(ROUTINES, routines)?;
        writer.set(CLASS_FILES, class_files)
    }

    pub(super) fn restore_tables(&mut self, image: &BootImage) -> Result<(), String> {
        let texts = image.read_grown(SYMBOLS)?;
        let tables = Symbol::with_saved(&decode(&texts)?, || -> Result<Tables, String> {
            *self.classes.fields = decode(&image.read_grown(FIELDS)?)?.into();
            *self.classes.methods = decode(&image.read_grown(METHODS)?)?.into();
            postcard::from_bytes(&image.read(image.top(TABLES))?).map_err(misfit)
        })?;
        self.handles = Handles::take_deserialized();
        from_steps(self.classes.fields.values_mut());
        from_steps(self.classes.methods.values_mut());
        let routines = Routines::restore(&image.read_grown(ROUTINES)?, tables.stubs);
        self.interpreter.routines = routines.map_err(misfit)?;

        self.heap.restore(tables.heap);
        self.native_area.restore(tables.blocks);
        self.classes.restore(tables.classes, &self.host, image);
        let with_text = |root| (self.string_units(self.memory.read(root)), root);
        self.interned_strings = tables.interned_strings.into_iter().map(with_text).collect();
        self.restore_code(tables.code);
        self.scheduler.offsets = self.known.offsets;
        self.scheduler.restore(tables.threads, await_end_of_run);
        Ok(())
    }
}

/// There is no count in front, so a longer table starts with the bytes of a shorter one.
fn encode(rows: impl IntoIterator<Item: Serialize>) -> Result<Vec<u8>, String> {
    let bytes = rows.into_iter().try_fold(Vec::new(), |bytes, row| postcard::to_extend(&row, bytes));
    bytes.map_err(|error| format!("the VM's tables cannot be saved: {error}"))
}

fn decode<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> Result<Vec<T>, String> {
    // More than enough, and what is not used is never touched.
    let mut rows = Vec::with_capacity(bytes.len() / 12);
    while !bytes.is_empty() {
        let row;
        (row, bytes) = postcard::take_from_bytes(bytes).map_err(misfit)?;
        rows.push(row);
    }
    Ok(rows)
}

fn misfit(error: postcard::Error) -> String {
    format!("the boot image does not fit this build of Siphon: {error}")
}
