//! The task at the bottom of the main thread.

use siphon_core::{ClassId, Cx, Result, arguments};

use crate::agents;
use crate::boot::boot;
use crate::boot_image::resumption::resume;
use crate::command_line::{Action, CommandLine, LateProgram};

const HELPER: &str = "sun/launcher/LauncherHelper";
const LOADER: &str = "java/lang/ClassLoader";

/// Compiles a source file in memory, and runs it. The file's name is its first argument.
pub(crate) const SOURCE_LAUNCHER: &str = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher";

/// How `LauncherHelper` is to understand the name of what is to run.
#[derive(Clone, Copy)]
enum Mode {
    Class = 1,
    Jar = 2,
    Module = 3,
    Source = 4,
}

pub(super) async fn run(mut cx: Cx, mut command: CommandLine, is_from_image: bool) -> Result<()> {
    if is_from_image {
        resume(&mut cx).await?
    } else {
        boot(&mut cx).await?
    }
    if let (Some(late_program), Action::RunClass(name)) = (command.late_program, &mut command.action) {
        let program = late_program(&mut cx).await?;
        announce(&mut cx, &program).await?;
        *name = program.main_class;
        command.arguments = program.arguments;
    }
    agents::start_all(&mut cx).await?;
    if let Some(option) = &command.show_settings {
        let option = cx.new_string(option);
        let options = &command.options;
        let arguments = arguments![true, option, 0i64, options.heap_size as i64, options.stack_size as i64];
        cx.call_static(HELPER, "showSettings", "(ZLjava/lang/String;JJJ)V", arguments).await?;
    }
    let mut program_arguments = command.arguments;
    let (mode, name) = match &command.action {
        Action::RunClass(name) => (Mode::Class, name.as_str()),
        Action::RunJar(name) => (Mode::Jar, name.as_str()),
        Action::RunModule(name) => (Mode::Module, name.as_str()),
        Action::RunSource(file) => {
            program_arguments.insert(0, file.clone());
            (Mode::Source, SOURCE_LAUNCHER)
        }
        Action::ListModules => return cx.call_static(HELPER, "listModules", "()V", []).await.map(drop),
        Action::DescribeModule(name) => {
            let name = cx.new_string(name);
            return cx
                .call_static(HELPER, "describeModule", "(Ljava/lang/String;)V", arguments![name])
                .await
                .map(drop);
        }
        Action::Boot | Action::PrintVersion(_) | Action::PrintMissingNatives => return Ok(()),
    };
    let main_class = load_main_class(&mut cx, mode, name).await?;
    // A source file's classes have no loader yet.
    if !matches!(mode, Mode::Source) {
        load_plug_ins(&mut cx).await?;
    }
    if !command.dry_run {
        call_main(&mut cx, main_class, &program_arguments).await?;
    }
    if command.options.rehearsal.is_some() { cx.end_rehearsal().await } else { Ok(()) }
}

/// Loads those that `-XX:PlugIns` names, from the class path. The launcher does that just before it calls `main`.
pub async fn load_plug_ins(cx: &mut Cx) -> Result<()> {
    if cx.bridge().is_none() {
        return Ok(());
    }
    let loader =
        cx.call_static(LOADER, "getSystemClassLoader", "()Ljava/lang/ClassLoader;", []).await?.reference();
    let loader = cx.loader_of(loader);
    cx.load_plug_ins(loader).await
}

/// Corrects the one property that names the program.
async fn announce(cx: &mut Cx, program: &LateProgram) -> Result<()> {
    let words = [std::slice::from_ref(&program.main_class), &program.arguments].concat().join(" ");
    let arguments = arguments![cx.new_string("sun.java.command"), cx.new_string(&words)];
    let descriptor = "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;";
    cx.call_static("java/lang/System", "setProperty", descriptor, arguments).await.map(drop)
}

/// If there is no such class, or it has no `main`, the library says so and exits.
async fn load_main_class(cx: &mut Cx, mode: Mode, name: &str) -> Result<ClassId> {
    let arguments = arguments![true, mode as i32, cx.new_string(name)];
    let descriptor = "(ZILjava/lang/String;)Ljava/lang/Class;";
    let mirror = cx.call_static(HELPER, "checkAndLoadMain", descriptor, arguments).await?.reference();
    Ok(cx.class_of_mirror(mirror))
}

/// Calls whichever of the four kinds of `main` the library has found (JLS 12.1.4).
async fn call_main(cx: &mut Cx, class: ClassId, program_arguments: &[String]) -> Result<()> {
    let helper = cx.library_class(HELPER);
    let [is_static, has_no_parameter]: [bool; 2] =
        ["isStaticMain", "noArgMain"].map(|name| cx.get_static(helper, name));
    cx.initialize(class).await?;
    let mut arguments = Vec::new();
    if !is_static {
        let instance = cx.instantiate(class).await?;
        let instance = cx.handle(instance);
        let constructor = cx.library_method(class, "<init>", "()V");
        cx.call(constructor, arguments![&instance]).await?;
        arguments.push(instance);
    }
    if !has_no_parameter {
        let strings = cx.new_string_array(program_arguments);
        arguments.push(cx.handle(strings));
    }
    let main =
        cx.library_method(class, "main", if has_no_parameter { "()V" } else { "([Ljava/lang/String;)V" });
    cx.call(main, arguments.into_iter().map(|argument| argument.get().into())).await.map(drop)
}
