//! Makes a library that has been saved this run's own. It takes the place of [booting](crate::boot).
//!
//! The library copies facts about its process into static fields: properties, the working directory, the
//! environment, the locale, the time zone and random seeds. Each copy is made again, or is wiped so that it will be.

use siphon_core::{ClassId, Cx, FieldType, Handle, LoaderId, Ref, Result, Vm, arguments};

use super::relocation;
use crate::environment::{Environment, os};

const SYSTEM: &str = "java/lang/System";
const VM: &str = "jdk/internal/misc/VM";
const FILE_DESCRIPTOR: &str = "java/io/FileDescriptor";
const MODULE_BOOTSTRAP: &str = "jdk/internal/module/ModuleBootstrap";
const IMMUTABLE_COLLECTIONS: &str = "java/util/ImmutableCollections";

/// All but the first simply have their static initializer run again, in this order.
pub(super) const PER_RUN_CLASSES: &[&str] = &[
    IMMUTABLE_COLLECTIONS,
    "jdk/internal/util/StaticProperty",
    "jdk/internal/loader/NativeLibraries$LibraryPaths",
    "jdk/internal/misc/PreviewFeatures",
    "java/util/concurrent/ThreadLocalRandom",
];

/// The library fills these in when it finds them null.
const CACHES: &[(&str, &str)] = &[
    ("java/lang/Terminator", "handler"),
    ("java/nio/file/spi/FileSystemProvider", "installedProviders"),
    ("java/util/Formatter", "DFS"),
    ("java/util/Locale", "defaultDisplayLocale"),
    ("java/util/Locale", "defaultFormatLocale"),
    ("java/util/TimeZone", "defaultTimeZone"),
    ("java/lang/ClassLoader", "scl"),
    ("jdk/internal/reflect/ReflectionFactory", "config"),
    (VM, "savedProps"),
];

pub(crate) async fn resume(cx: &mut Cx) -> Result<()> {
    for (class, field) in CACHES {
        reset(cx, class, field, Ref::NULL);
    }
    reset(cx, "java/nio/Bits", "MEMORY_LIMIT_SET", false);
    reset(cx, "java/nio/file/spi/FileSystemProvider", "loadingProviders", false);
    reset(cx, VM, "initLevel", 0);
    cx.set(cx.scheduler().thread_object(cx.current_thread()), "threadLocalRandomProbe", 0);
    let processors = cx.extension::<Environment>().processors();
    reset(cx, "java/util/concurrent/ConcurrentHashMap", "NCPU", processors as i32);
    relocation::follow_java_home(cx);
    salt_collections(cx);
    forget_lookups(cx).await?;

    renew_properties(cx).await?;
    for name in &PER_RUN_CLASSES[1..] {
        if let Some(class) = initialized(cx, name) {
            let initializer = cx.library_method(class, "<clinit>", "()V");
            cx.call(initializer, []).await?;
        }
    }
    let locale =
        cx.call_static("java/util/Locale", "initDefault", "()Ljava/util/Locale;", []).await?.reference();
    reset(cx, "java/util/Locale", "defaultLocale", locale);
    renew_working_directory(cx).await?;
    renew_streams(cx).await?;
    cx.call_static("java/lang/Terminator", "setup", "()V", []).await?;
    reset(cx, VM, "initLevel", 2);
    renew_class_path(cx).await?;
    apply_module_options(cx).await?;
    cx.call_static(SYSTEM, "initPhase3", "()V", []).await.map(drop)
}

/// A class that has not been initialized has nothing to forget.
fn initialized(vm: &mut Vm, name: &str) -> Option<ClassId> {
    vm.loaded_class(LoaderId::BOOT, name).filter(|&class| vm[class].is_initialized())
}

fn reset<T: FieldType>(vm: &mut Vm, class: &str, field: &str, value: T) {
    if let Some(class) = initialized(vm, class) {
        vm.set_static(class, field, value);
    }
}

fn static_object(vm: &mut Vm, class: &str, field: &str) -> Handle {
    let class = vm.library_class(class);
    vm.handle(vm.get_static(class, field))
}

// ANCHOR: property
async fn property(cx: &mut Cx, name: &str) -> Result<Handle> {
    let arguments = arguments![cx.new_string(name)];
    let descriptor = "(Ljava/lang/String;)Ljava/lang/String;";
    let value = cx.call_static(SYSTEM, "getProperty", descriptor, arguments).await?.reference();
    Ok(cx.handle(value))
}
// ANCHOR_END: property

/// The salt decides in which order `Set.of` and `Map.of` iterate, and not where their elements lie.
fn salt_collections(vm: &mut Vm) {
    let salt = os(vm).monotonic_nanos().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    reset(vm, IMMUTABLE_COLLECTIONS, "SALT32L", salt as i64);
    reset(vm, IMMUTABLE_COLLECTIONS, "REVERSE", salt & 1 == 0);
}

/// A program may bring its own handler of `jar:` URLs, and load a C library that the JDK has not needed yet.
async fn forget_lookups(cx: &mut Cx) -> Result<()> {
    let handlers = static_object(cx, "java/net/URL", "handlers");
    let table = cx.library_class("java/util/Hashtable");
    let remove = cx.library_method(table, "remove", "(Ljava/lang/Object;)Ljava/lang/Object;");
    let arguments = arguments![&handlers, cx.new_string("jar")];
    cx.call(remove, arguments).await?;

    let libraries = static_object(cx, "jdk/internal/loader/NativeLibraries", "loadedLibraryNames");
    let set = cx.class_of(libraries.get());
    let clear = cx.library_method(set, "clear", "()V");
    cx.call(clear, arguments![&libraries]).await.map(drop)
}

async fn renew_properties(cx: &mut Cx) -> Result<()> {
    const TAKES_MAP: &str = "(Ljava/util/Map;)V";
    let map = cx.call_static("jdk/internal/util/SystemProps", "initProperties", "()Ljava/util/Map;", []);
    let map = map.await?.reference();
    let map = cx.handle(map);
    cx.call_static("java/lang/VersionProps", "init", TAKES_MAP, arguments![&map]).await?;
    cx.call_static(VM, "saveProperties", TAKES_MAP, arguments![&map]).await?;
    let descriptor = "(Ljava/util/Map;)Ljava/util/Properties;";
    let properties =
        cx.call_static(SYSTEM, "createProperties", descriptor, arguments![&map]).await?.reference();
    reset(cx, SYSTEM, "props", properties);
    Ok(())
}

/// `java.io` and `java.nio.file` each have a file system, whose constructor notes the directory.
async fn renew_working_directory(cx: &mut Cx) -> Result<()> {
    let directory = property(cx, "user.dir").await?;
    let file_system = static_object(cx, "java/io/File", "FS");
    cx.set(file_system.get(), "userDir", directory.get());
    let provider = static_object(cx, "sun/nio/fs/DefaultFileSystemProvider", "INSTANCE");
    let arguments = arguments![cx.get::<Ref>(provider.get(), "theFileSystem"), &provider, &directory];
    let class = cx.library_class("sun/nio/fs/UnixFileSystem");
    let descriptor = "(Lsun/nio/fs/UnixFileSystemProvider;Ljava/lang/String;)V";
    let constructor = cx.library_method(class, "<init>", descriptor);
    cx.call(constructor, arguments).await.map(drop)
}

/// Each output stream has an encoding, and may append. The input stream has no such state, and its buffer is empty.
async fn renew_streams(cx: &mut Cx) -> Result<()> {
    for (name, fields) in [("out", &["out"][..]), ("err", &["err", "initialErr"])] {
        let file = static_object(cx, FILE_DESCRIPTOR, name);
        let number: i32 = cx.get(file.get(), "fd");
        let appends = cx.call_static(FILE_DESCRIPTOR, "getAppend", "(I)Z", arguments![number]).await?.int();
        cx.set(file.get(), "append", appends != 0);
        let bytes =
            cx.construct("java/lang/System$Out", "(Ljava/io/FileDescriptor;)V", arguments![&file]).await?;
        let encoding = property(cx, &format!("std{name}.encoding")).await?;
        let descriptor = "(Ljava/io/OutputStream;Ljava/lang/String;)Ljava/io/PrintStream;";
        let stream = cx.call_static(SYSTEM, "newPrintStream", descriptor, arguments![&bytes, &encoding]);
        let stream = stream.await?.reference();
        for field in fields {
            reset(cx, SYSTEM, field, stream);
        }
    }
    Ok(())
}

async fn renew_class_path(cx: &mut Cx) -> Result<()> {
    let path = property(cx, "java.class.path").await?;
    let main_module = property(cx, "jdk.module.main").await?;
    // An empty class path means the working directory, unless a module is to run.
    let has_none = !main_module.get().is_null() && cx.string(path.get()).is_empty();
    let arguments = arguments![if has_none { Ref::NULL } else { path.get() }, false];
    let class_path =
        cx.construct("jdk/internal/loader/URLClassPath", "(Ljava/lang/String;Z)V", arguments).await?;
    let loader = static_object(cx, "jdk/internal/loader/ClassLoaders", "APP_LOADER");
    cx.set(loader.get(), "ucp", class_path.get());
    Ok(())
}

/// The library removes each of their properties when it has read it.
async fn apply_module_options(cx: &mut Cx) -> Result<()> {
    let properties = &cx.extension::<Environment>().command.properties;
    if !properties.iter().any(|(name, _)| name.starts_with("jdk.module.add")) {
        return Ok(());
    }
    let layer = static_object(cx, SYSTEM, "bootLayer");
    for method in ["addExtraReads", "addExtraExportsAndOpens"] {
        cx.call_static(MODULE_BOOTSTRAP, method, "(Ljava/lang/ModuleLayer;)V", arguments![&layer]).await?;
    }
    cx.call_static(MODULE_BOOTSTRAP, "addModules", "()Ljava/util/Set;", []).await.map(drop)
}
