//! All that JNI does with C's memory and C's functions.
//!
//! Whoever loads a library trusts it, as on any JVM. So the types here are safe to use although they hold raw
//! pointers: only C can make one, by passing it to a JNI function, and so promises what the specification asks of
//! that parameter.
//!
//! Invariant: a pointer from C is used only while the JNI function that got it is running. The exception is that
//! of a direct buffer, which must stay valid for as long as Java uses the buffer.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_int, c_void};
use std::ptr;

use siphon_classfile::BasicType;
use siphon_core::{Address, Memory};

use super::Env;
use super::methods::{self, Source};
use super::values::{MethodName, Object};
use crate::call::{Outcome, wrong};

unsafe extern "C" {
    pub safe static siphon_jni_new_object: [usize; 3];
    pub safe static siphon_jni_call_method: [usize; 60];
    pub safe static siphon_jni_call_static_method: [usize; 30];
    pub safe fn siphon_stack_left() -> usize;
    fn siphon_next_int(list: *mut u8) -> i32;
    fn siphon_next_long(list: *mut u8) -> i64;
    fn siphon_next_double(list: *mut u8) -> f64;
    fn siphon_next_pointer(list: *mut u8) -> usize;
    fn siphon_invoke(
        function: Function,
        integers: *const u64,
        floats: *const u64,
        stack: *const u64,
        words: usize,
        returns_float: c_int,
    ) -> u64;
}

/// Where the shim's functions end up. The numbers are those of its two `enum`s.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn siphon_jni_call(
    env: &Env,
    dispatch: methods::Dispatch,
    letter: c_int,
    form: c_int,
    target: Object,
    method: MethodName,
    arguments: Pointer,
) -> u64 {
    let letter = char::from(letter as u8);
    let result = (letter != 'V').then(|| BasicType::of(letter.encode_utf8(&mut [0; 4])));
    let (suffix, source) = match form {
        0 => ("", Source::List(VaList(arguments))),
        1 => ("V", Source::List(VaList(arguments))),
        _ => ("A", Source::Array(arguments)),
    };
    methods::call(env, dispatch, result, suffix, target, method, source)
}

/// A pointer to C's memory, perhaps null.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Pointer(*mut u8);

// SAFETY: the thread that passed the pointer waits while the VM's thread uses it.
unsafe impl Send for Pointer {}

impl Pointer {
    pub fn address(self) -> usize {
        self.0 as usize
    }

    pub fn offset(self, bytes: usize) -> Pointer {
        Pointer(if self.0.is_null() { self.0 } else { self.0.wrapping_add(bytes) })
    }

    /// A copy of the bytes here. C may write to them at any time, so Rust never borrows them.
    pub fn read(self, length: usize) -> Outcome<Vec<u8>> {
        let start = self.start(length)?;
        let mut bytes = vec![0; length];
        // SAFETY: C's promise, and the pointer is not null.
        unsafe { start.copy_to(bytes.as_mut_ptr(), length) };
        Ok(bytes)
    }

    pub fn write(self, bytes: &[u8]) -> Outcome<()> {
        // SAFETY: as for `read`.
        self.start(bytes.len()).map(|start| unsafe { start.copy_from(bytes.as_ptr(), bytes.len()) })
    }

    /// The range of linear memory must be within an array, here and in the next.
    pub fn copy_from(self, memory: Memory, address: Address, length: usize) -> Outcome<()> {
        // SAFETY: as for `read`, and the range is inside the memory.
        self.start(length).map(|start| unsafe { start.copy_from(memory.pointer(address), length) })
    }

    pub fn copy_to(self, memory: Memory, address: Address, length: usize) -> Outcome<()> {
        // SAFETY: as for `copy_from`.
        self.start(length).map(|start| unsafe { start.copy_to(memory.pointer(address), length) })
    }

    fn start(self, length: usize) -> Outcome<*mut u8> {
        match (length, self.0.is_null()) {
            (0, _) => Ok(ptr::dangling_mut()),
            (_, true) => wrong("a pointer is NULL"),
            (_, false) => Ok(self.0),
        }
    }

    /// An unsigned number of up to eight bytes.
    pub fn number(self, size: usize) -> Outcome<u64> {
        let mut bytes = [0; 8];
        bytes[..size].copy_from_slice(&self.read(size)?);
        Ok(u64::from_le_bytes(bytes))
    }

    /// The pointer that is stored here.
    pub fn pointer(self) -> Outcome<Pointer> {
        Ok(Pointer(self.number(size_of::<usize>())? as *mut u8))
    }

    /// The function whose address is stored here.
    pub fn function(self) -> Outcome<Option<Function>> {
        Ok(Function::at(self.pointer()?.address()))
    }

    /// The bytes up to the first zero. `None` for a null pointer.
    pub fn text(self) -> Option<Vec<u8>> {
        // SAFETY: C's promise, and the pointer is not null.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0.cast()) }.to_bytes().to_vec())
    }

    /// Stores into an output parameter, which may be null if C does not want it.
    pub fn fill(self, bytes: &[u8]) {
        self.write(bytes).ok();
    }
}

/// Memory that is lent to C, such as a copy of an array. Two zero bytes follow it.
pub struct Buffer {
    pub start: Pointer,
    pub length: usize,
}

impl Buffer {
    pub fn zeroed(length: usize) -> Option<Buffer> {
        // SAFETY: the call takes only numbers.
        let start = unsafe { libc::calloc(length + 2, 1) }.cast::<u8>();
        (!start.is_null()).then(|| Buffer { start: Pointer(start), length })
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: `zeroed` allocated it, and C has given it back.
        unsafe { libc::free(self.start.0.cast()) }
    }
}

/// A `va_list *`. C has promoted the arguments in it: to `int`, and from `float` to `double`.
pub struct VaList(Pointer);

impl VaList {
    /// The bits of the next argument, as a variable of this type would have them.
    pub fn next(&mut self, parameter: BasicType) -> u64 {
        let list = self.0.0;
        // SAFETY: C has promised that the arguments fit the method's descriptor.
        unsafe {
            match parameter {
                BasicType::Reference => siphon_next_pointer(list) as u64,
                BasicType::Long => siphon_next_long(list) as u64,
                BasicType::Double => siphon_next_double(list).to_bits(),
                BasicType::Float => (siphon_next_double(list) as f32).to_bits().into(),
                _ => siphon_next_int(list) as u64,
            }
        }
    }
}

/// A function of a library.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Function(usize);

impl Function {
    /// The address must come from [`Library::find`], or from `RegisterNatives`.
    pub fn at(address: usize) -> Option<Function> {
        (address != 0).then_some(Function(address))
    }

    /// Takes the type and the bits of each argument, and gives the bits of the result.
    pub fn call(self, arguments: &[(BasicType, u64)], result: Option<BasicType>) -> u64 {
        const INTEGER_REGISTERS: usize = if cfg!(target_arch = "aarch64") { 8 } else { 6 };
        const PACKS_STACK: bool = cfg!(all(target_arch = "aarch64", target_vendor = "apple"));
        let is_float = |basic_type| matches!(basic_type, BasicType::Float | BasicType::Double);
        let mut integers = [0; 8];
        let mut floats = [0; 8];
        let mut stack = Vec::<u8>::new();
        let mut registers = [integers[..INTEGER_REGISTERS].iter_mut(), floats.iter_mut()];
        for &(basic_type, bits) in arguments {
            if let Some(register) = registers[usize::from(is_float(basic_type))].next() {
                *register = bits;
            } else {
                let is_packed = PACKS_STACK && basic_type != BasicType::Reference;
                let size = if is_packed { basic_type.size() as usize } else { 8 };
                stack.resize(stack.len().next_multiple_of(size), 0);
                stack.extend_from_slice(&bits.to_le_bytes()[..size]);
            }
        }
        // A method has at most 255 parameters, and some are in registers.
        stack.resize(8 * if stack.len() <= 8 * 4 { 4 } else { 256 }, 0);
        let stack: Vec<u64> = stack.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
        let returns_float = result.is_some_and(is_float).into();
        // SAFETY: the library has promised that the function fits the native method's descriptor.
        unsafe {
            siphon_invoke(
                self,
                integers.as_ptr(),
                floats.as_ptr(),
                stack.as_ptr(),
                stack.len(),
                returns_float,
            )
        }
    }
}

/// What `dlopen` gave. A library stays open for good, as classes do.
#[derive(Clone, Copy)]
pub struct Library(pub usize);

impl Library {
    pub fn open(path: &str) -> Result<Library, String> {
        let path = CString::new(path).map_err(|error| error.to_string())?;
        // SAFETY: the path is a C string, and so is the error that a failure leaves. The library is trusted.
        unsafe {
            match libc::dlopen(path.as_ptr(), libc::RTLD_LAZY) as usize {
                0 => Err(CStr::from_ptr(libc::dlerror()).to_string_lossy().into_owned()),
                handle => Ok(Library(handle)),
            }
        }
    }

    /// No function of the library may be called afterwards.
    pub fn close(self) {
        // SAFETY: the handle is open, and the class library closes each once, when its loader's classes are gone.
        unsafe { libc::dlclose(self.0 as *mut c_void) };
    }

    /// The address of a symbol, or zero.
    pub fn find(self, name: &str) -> usize {
        // SAFETY: the handle is open, and the name is a C string.
        CString::new(name)
            .map_or(0, |name| unsafe { libc::dlsym(self.0 as *mut c_void, name.as_ptr()) as usize })
    }
}
