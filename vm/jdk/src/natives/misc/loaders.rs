//! `jdk.internal.loader`: the boot loader's packages, and native libraries.

use siphon_core::{Definition, Natives, Ref, Result, Throw, Vm};

use crate::environment::resources;

/// The JDK's libraries whose natives are in this crate or the host, so that loading one has nothing to do.
const BUILT_IN: &[&str] = &[
    "awt",
    "extnet",
    "instrument",
    "j2pkcs11",
    "jaas",
    "java",
    "javajpeg",
    "jimage",
    "management",
    "management_ext",
    "net",
    "nio",
    "prefs",
    "rmi",
    "sctp",
    "zip",
];

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/loader/BootLoader")
        .native("setBootLoaderUnnamedModule0", Vm::set_boot_unnamed_module)
        .native("getSystemPackageNames", package_names)
        .native("getSystemPackageLocation", package_location);
    natives
        .class("jdk/internal/loader/NativeLibraries")
        .native("findBuiltinLib", find_built_in_library)
        .native("load", load)
        .nothing(&["unload"]);
    natives
        .class("jdk/internal/loader/URLClassPath$JarLoader$1")
        .native("getContentLength()I", class_file_size);
    // `SymbolLookup` then says that it cannot open the library.
    natives
        .class("jdk/internal/loader/RawNativeLibraries")
        .native("load0", |_: &mut Vm, _: Ref, _: Ref| false);
    // A built-in library has no symbols to look up.
    natives
        .class("jdk/internal/loader/NativeLibrary")
        .native("findEntry0", |_: &mut Vm, _: i64, _: Ref| 0i64);
}

/// The loader inflates as much of a jar's entry as this says, before the VM sees any of it.
fn class_file_size(vm: &mut Vm, resource: Ref) -> Result<i32> {
    let entry: Ref = vm.get(resource, "val$entry");
    let size: i64 = vm.get(entry, "size");
    Definition::check_size(&vm.string(vm.get(entry, "name")), size as u64).map(|()| size as i32)
}

fn package_names(vm: &mut Vm) -> Ref {
    // A package without a location, such as that of a proxy class, would come out as null.
    let located = vm.boot_packages().filter(|(package, location)| !package.is_empty() && location.is_some());
    let mut names: Vec<String> = located.map(|(package, _)| package.to_string()).collect();
    names.extend(resources(vm).boot_path.packages.borrow().keys().cloned());
    vm.new_string_array(names)
}

fn package_location(vm: &mut Vm, name: Ref) -> Ref {
    let name = vm.string(name);
    let location =
        vm.boot_packages().find(|(package, _)| *package == &*name).and_then(|(_, location)| location);
    let appended = || resources(vm).boot_path.packages.borrow().get(&name).cloned();
    location.map(str::to_owned).or_else(appended).map_or(Ref::NULL, |location| vm.new_string(&location))
}

fn find_built_in_library(vm: &mut Vm, file_name: Ref) -> Result<Ref> {
    let file_name = vm.string(file_name.non_null()?);
    let name = file_name.strip_prefix("lib").and_then(|rest| rest.strip_suffix(".so"));
    Ok(name.filter(|name| BUILT_IN.contains(name)).map_or(Ref::NULL, |name| vm.new_string(name)))
}

fn load(vm: &mut Vm, library: Ref, name: Ref, is_built_in: bool, should_throw: bool) -> Result<bool> {
    if is_built_in {
        // Any handle but zero means loaded.
        vm.set(library, "handle", 1i64);
    } else if should_throw {
        let message = format!("Can't load library: {}: this host runs no native code", vm.string(name));
        return Err(Throw::new("java/lang/UnsatisfiedLinkError", message));
    }
    Ok(is_built_in)
}
