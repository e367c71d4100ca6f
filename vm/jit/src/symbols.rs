//! Interned names and descriptors, so that comparing two is comparing integers.
//!
//! The table belongs to a host thread, which a VM never leaves. A task must be `Send`, so a symbol is too. It
//! carries the number of its table, and using it on another thread is a panic that says so.
//!
//! A symbol lasts for good, unless it is only ever [retained](Symbol::retain), as the names in a class that may be
//! unloaded are.
//!
//! Invariant: a text stays where it is until [`Symbol::free_all`], or until its last [`Symbol::release`].
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::well_known;

/// The number of no table: a well-known symbol is in all of them.
const EVERY_TABLE: u32 = 0;

/// A name or a descriptor. It dereferences to its text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    index: u32,
    table: u32,
}

struct Table {
    number: u32,
    texts: Vec<&'static str>,
    symbols: FxHashMap<&'static str, Symbol>,
    /// What the texts point into. They may outlive the thread, so its end does not drop this.
    storage: ManuallyDrop<Vec<String>>,
    /// By index, the symbols that can be freed, each with how often it has been retained, and its text's storage.
    counted: ManuallyDrop<FxHashMap<u32, (u32, String)>>,
    free_indices: Vec<u32>,
    /// While a boot image is read, what each of its indices stands for.
    saved: Vec<Symbol>,
}

thread_local!(static TABLE: RefCell<Table> = RefCell::new(Table::new()));

impl Table {
    fn new() -> Table {
        static NEXT_NUMBER: AtomicU32 = AtomicU32::new(EVERY_TABLE + 1);
        let texts = well_known::TEXTS.to_vec();
        Table {
            number: NEXT_NUMBER.fetch_add(1, Relaxed),
            symbols: texts.iter().copied().zip((0..).map(Symbol::well_known)).collect(),
            texts,
            storage: ManuallyDrop::default(),
            counted: ManuallyDrop::default(),
            free_indices: Vec::new(),
            saved: Vec::new(),
        }
    }

    fn keep(&mut self, text: String) -> &'static str {
        let place = lasting(&text);
        self.storage.push(text);
        place
    }

    fn intern(&mut self, text: &'static str) -> Symbol {
        *self.symbols.entry(text).or_insert_with(|| {
            let index = self.free_indices.pop().unwrap_or_else(|| {
                self.texts.push("");
                self.texts.len() as u32 - 1
            });
            self.texts[index as usize] = text;
            Symbol { index, table: self.number }
        })
    }
}

/// The text of a string that is about to be moved into the table.
fn lasting(text: &str) -> &'static str {
    // SAFETY: a string's bytes do not move with it. Only `free_all` and `release` drop it, and nothing changes it.
    unsafe { &*std::ptr::from_ref(text) }
}

impl Symbol {
    /// The one symbol that has this text.
    pub fn new(text: &str) -> Symbol {
        TABLE.with_borrow_mut(|table| match table.symbols.get(text) {
            Some(&symbol) => {
                table.storage.extend(table.counted.remove(&symbol.index).map(|(_, text)| text));
                symbol
            }
            None => {
                let text = table.keep(text.to_owned());
                table.intern(text)
            }
        })
    }

    /// The same symbol, but it lasts only until it has been [released](Symbol::release) as often as it was retained.
    pub fn retain(text: &str) -> Symbol {
        TABLE.with_borrow_mut(|table| match table.symbols.get(text) {
            Some(&symbol) => {
                if let Some((count, _)) = table.counted.get_mut(&symbol.index) {
                    *count += 1;
                }
                symbol
            }
            None => {
                let text = text.to_owned();
                let symbol = table.intern(lasting(&text));
                table.counted.insert(symbol.index, (1, text));
                symbol
            }
        })
    }

    /// Undoes one [`retain`](Symbol::retain). After the last, the symbol may come to stand for another text.
    ///
    /// # Safety
    /// If this is the last, no text that was taken from the symbol may be used again.
    pub unsafe fn release(self) {
        TABLE.with_borrow_mut(|table| {
            let Some((count, _)) = table.counted.get_mut(&self.index) else { return };
            *count -= 1;
            if *count == 0 {
                table.symbols.remove(std::mem::take(&mut table.texts[self.index()]));
                table.counted.remove(&self.index);
                table.free_indices.push(self.index);
            }
        })
    }

    /// The symbol, if anything has this name. Asking does not grow the table.
    pub fn existing(text: &str) -> Option<Symbol> {
        TABLE.with_borrow(|table| table.symbols.get(text).copied())
    }

    /// Its text.
    ///
    /// # Panics
    /// If another thread has made the symbol.
    #[inline]
    pub fn as_str(self) -> &'static str {
        TABLE.with_borrow(|table| {
            let is_own = self.table == table.number || self.table == EVERY_TABLE;
            assert!(
                is_own,
                "a Symbol means nothing outside its VM's thread. Send its text, from `to_string`"
            );
            table.texts[self.index()]
        })
    }

    /// Frees this thread's table, for a thread whose VM has been dropped.
    ///
    /// # Safety
    /// No text of this thread's symbols may be used again, on any thread.
    pub unsafe fn free_all() {
        let Table { storage, counted, .. } = TABLE.replace(Table::new());
        drop(ManuallyDrop::into_inner(storage));
        drop(ManuallyDrop::into_inner(counted));
    }

    /// The texts of all symbols, for a boot image. A symbol is serialized as its position here.
    pub fn all_texts() -> Vec<&'static str> {
        TABLE.with_borrow(|table| table.texts.clone())
    }

    /// Lets `read` deserialize the symbols of another process, which had these [texts](Self::all_texts).
    pub fn with_saved<T>(texts: &[&str], read: impl FnOnce() -> T) -> T {
        TABLE.with_borrow_mut(|table| {
            let mut rest = table.keep(texts.concat());
            table.symbols.reserve(texts.len());
            for saved in texts {
                let text;
                (text, rest) = rest.split_at(saved.len());
                let symbol = table.intern(text);
                table.saved.push(symbol);
            }
        });
        let result = read();
        TABLE.with_borrow_mut(|table| table.saved = Vec::new());
        result
    }

    pub(crate) const fn well_known(index: usize) -> Symbol {
        Symbol { index: index as u32, table: EVERY_TABLE }
    }

    pub(crate) const fn index(self) -> usize {
        self.index as usize
    }
}

/// Without the table's number, so that a map has the same order in every VM.
impl Hash for Symbol {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.index.hash(hasher);
    }
}

impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.index.serialize(serializer)
    }
}

impl<'a> Deserialize<'a> for Symbol {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Symbol, D::Error> {
        let index = u32::deserialize(deserializer)?;
        Ok(TABLE.with_borrow(|table| table.saved[index as usize]))
    }
}

impl Deref for Symbol {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl From<Symbol> for &'static str {
    fn from(symbol: Symbol) -> &'static str {
        symbol.as_str()
    }
}

impl PartialEq<&str> for Symbol {
    fn eq(&self, text: &&str) -> bool {
        self.as_str() == *text
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self)
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self)
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn only_a_well_known_symbol_means_something_on_another_thread() {
        let own = Symbol::new("Own");
        let elsewhere = thread::spawn(move || {
            assert_ne!(Symbol::new("Other"), own);
            assert_eq!(well_known::INIT, "<init>");
            own.to_string()
        });
        let message = *elsewhere.join().unwrap_err().downcast::<&str>().unwrap();
        assert!(message.contains("outside its VM's thread"), "{message}");
    }

    #[test]
    fn a_retained_symbol_lasts_until_its_last_release_unless_it_is_made_anew() {
        let [first, second, kept] = ["Twice", "Twice", "Kept"].map(Symbol::retain);
        assert_eq!(Symbol::new("Kept"), kept);
        // SAFETY: no text has been kept.
        let release = |symbol: Symbol| unsafe { symbol.release() };
        release(first);
        assert_eq!(second, "Twice");
        release(second);
        release(kept);
        assert_eq!(["Twice", "Kept"].map(Symbol::existing), [None, Some(kept)]);
        assert_eq!(Symbol::new("Next"), first);
    }

    #[test]
    fn a_freed_table_has_only_the_well_known_symbols() {
        Symbol::new("Own");
        // SAFETY: no text has been kept.
        unsafe { Symbol::free_all() };
        assert_eq!(Symbol::all_texts(), well_known::TEXTS);
    }
}
