//! The library's classes whose initializers read what `main` can still change: a system property, as a rule.
//!
//! `main` may set a property and then use such a class for the first time, so the image holds it uninitialized.
//!
//! Invariant: a program that does what the rehearsals do reads the same properties as on OpenJDK.
//! `tests/boot_image/Reads.java` is that program, and shows any class that is missing here.

use siphon_core::DeferredClass;

pub(super) const DEFERRED_CLASSES: &[DeferredClass] = &[
    class("java/lang/ProcessEnvironment"),
    class("java/lang/ProcessImpl"),
    keeping("java/lang/ThreadLocal", &["nextHashCode"]),
    class("java/lang/invoke/InnerClassLambdaMetafactory"),
    class("java/nio/file/FileSystems$DefaultFileSystemHolder"),
    class("java/util/Arrays$LegacyMergeSort"),
    keeping("java/util/ResourceBundle", &["NONEXISTENT_BUNDLE", "cacheList", "referenceQueue"]),
    class("java/util/jar/JarFile"),
    class("java/util/zip/ZipFile"),
    class("java/util/zip/ZipOutputStream"),
    keeping("sun/nio/ch/Util", &["bufferCache"]),
    // The adapters hold the locale data. The property only chooses among them.
    keeping("sun/util/locale/provider/LocaleProviderAdapter", &["adapterInstances"]),
    keeping("sun/util/locale/provider/LocaleResources", &["NULLOBJECT"]),
    // The last two each keep an answer of the first.
    class("sun/security/util/Debug"),
    class("sun/security/util/SignatureFileVerifier"),
    class("java/util/jar/JarVerifier"),
];

const fn class(name: &'static str) -> DeferredClass {
    keeping(name, &[])
}

const fn keeping(name: &'static str, kept: &'static [&'static str]) -> DeferredClass {
    DeferredClass { name, kept }
}
