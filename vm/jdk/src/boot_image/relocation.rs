//! Lets an image run with a JDK that has been moved since the rehearsal, as that of an unpacked archive has.
//!
//! The library and javac keep the JDK's folder, and files below it, as strings and as paths. Compiled code may have the
//! addresses of those objects as constants. So each is changed where it is, as a loader relocates a program.
//!
//! Invariant: this comes before any Java runs, so nobody sees a string change.

use siphon_core::{Ref, Vm};

use crate::environment::Environment;

pub(super) fn follow_java_home(vm: &mut Vm) {
    let properties = vm.library_class("jdk/internal/util/StaticProperty");
    let old_home = vm.string(vm.get_static(properties, "JAVA_HOME"));
    let new_home = vm.extension::<Environment>().java_home.clone();
    if old_home == new_home {
        return;
    }
    let moved = |text: &str| {
        let rest = text.strip_prefix(&old_home).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        Some(format!("{new_home}{rest}"))
    };

    let string_class = vm.library_class("java/lang/String");
    let path_class = vm.library_class("sun/nio/fs/UnixPath");
    let mut strings = Vec::new();
    let mut paths = Vec::new();
    for (object, _) in vm.objects() {
        let class = vm.class_of(object);
        if class == string_class {
            strings.extend(moved(&vm.string(object)).map(|text| (object, text)));
        } else if class == path_class {
            let bytes: Vec<u8> = vm.elements(vm.get(object, "path"));
            paths.extend(moved(&String::from_utf8_lossy(&bytes)).map(|text| (object, text)));
        }
    }

    // The objects of an image never move, so allocating cannot make these references stale.
    for (string, text) in strings {
        rewrite_string(vm, string, &text);
    }
    for (path, text) in paths {
        rewrite_path(vm, path, &text);
    }
}

fn rewrite_string(vm: &mut Vm, string: Ref, text: &str) {
    let model = vm.new_string(text);
    vm.set(string, "value", vm.get::<Ref>(model, "value"));
    vm.set(string, "coder", vm.get::<u8>(model, "coder"));
    vm.set(string, "hash", 0);
}

fn rewrite_path(vm: &mut Vm, path: Ref, text: &str) {
    let bytes = vm.new_array_from(text.as_bytes());
    vm.set(path, "path", bytes);
    // A path works these out when it finds them missing.
    vm.set(path, "stringValue", Ref::NULL);
    vm.set(path, "offsets", Ref::NULL);
    vm.set(path, "hash", 0);
}
