//! `-XX:+PrintMissingNatives`: the native methods of `java.base` that would throw `UnsatisfiedLinkError`.

use siphon_classfile::ClassFile;
use siphon_core::Natives;

use crate::image::{Error, Image};

/// Their natives are signature polymorphic: calls of them are linked, and never reach a function.
const LINKED: [&str; 2] = ["java/lang/invoke/MethodHandle", "java/lang/invoke/VarHandle"];

/// Lines such as `sun.nio.ch.Net.listen(Ljava/io/FileDescriptor;I)V`, in order of class.
pub(super) fn list(image: &Image, natives: &Natives) -> Result<Vec<String>, Error> {
    let mut missing = Vec::new();
    for entry in image.entries("java.base")?.iter().filter(|entry| entry.name().ends_with(".class")) {
        let file = ClassFile::parse(image.contents(entry)?.into()).map_err(|_| Error::Damaged)?;
        let class = file.name();
        let pool = &file.constant_pool;
        for method in file.methods.iter().filter(|method| method.access_flags.is_native()) {
            let name = pool.utf8(method.name);
            let descriptor = pool.utf8(method.descriptor);
            if !LINKED.contains(&class)
                && !natives.fits(class, name, descriptor, method.access_flags.is_static())
            {
                missing.push(format!("{}.{name}{descriptor}", class.replace('/', ".")));
            }
        }
    }
    Ok(missing)
}
