//! `HotSpotDiagnosticMXBean`, which libraries ask for the VM's flags. It knows those of `-XX:+PrintFlagsFinal`.

use siphon_classfile::BasicType;
use siphon_core::{Cx, Handle, Natives, Ref, Result, Throw, Value, Vm, arguments};

use super::heap_dump;
use crate::command_line::{FlagRow, FlagState, Origin};
use crate::environment::{Environment, os, resources};
use crate::os::{Errno, OpenOptions};

const FLAG: &str = "com/sun/management/internal/Flag";
const ORIGIN: &str = "com/sun/management/VMOption$Origin";
/// The one flag that may change while the VM runs.
const WRITABLE: &str = "ShowCodeDetailsInExceptionMessages";

pub(super) fn register(natives: &mut Natives) {
    natives
        .class(FLAG)
        .nothing(&["initialize"])
        .native("getInternalFlagCount", |vm: &mut Vm| rows(vm).len() as i32)
        .task("getFlags", flags)
        // The library has checked that the flag is writable.
        .native("setBooleanValue", |vm: &mut Vm, _name: Ref, is_on: bool| {
            resources(vm).shows_code_details.set(Some(is_on))
        });
    natives.class("com/sun/management/internal/HotSpotDiagnostic").native("dumpHeap0", dump_heap);
}

pub(crate) fn shows_code_details(vm: &Vm) -> bool {
    let given = vm.extension::<Environment>().command.flags.show_code_details;
    resources(vm).shows_code_details.get().unwrap_or(given)
}

fn rows(vm: &Vm) -> Vec<FlagRow> {
    let mut rows = vm.extension::<Environment>().command.flag_rows();
    for row in rows.iter_mut().filter(|row| row.name == WRITABLE) {
        row.value = FlagState::Switch(shows_code_details(vm));
    }
    rows
}

/// Puts the flags with these names into the array, or all if `names` is null. An unknown name is left out.
async fn flags(mut cx: Cx, names: Handle, array: Handle, room: i32) -> Result<i32> {
    let mut rows = rows(&cx);
    if let Some(names) = names.get().to_option() {
        let names: Vec<String> = cx.elements(names).into_iter().map(|name| cx.string(name)).collect();
        rows.retain(|row| names.iter().any(|name| name == row.name));
    }
    rows.truncate(room as usize);
    for (index, row) in (0..).zip(&rows) {
        let flag = new_flag(&mut cx, row).await?;
        cx.set_element(array.get(), index, flag.get());
    }
    Ok(rows.len() as i32)
}

async fn new_flag(cx: &mut Cx, row: &FlagRow) -> Result<Handle> {
    let origins = cx.library_class(ORIGIN);
    cx.initialize(origins).await?;
    let origin: Ref = cx.get_static(origins, origin_of(cx, row.name));
    let value = match &row.value {
        FlagState::Switch(is_on) => cx.new_box(BasicType::Boolean, (*is_on).into()),
        FlagState::Number(number) => cx.new_box(BasicType::Long, Value::Long(*number)),
        FlagState::Percentage(share) => cx.new_box(BasicType::Double, Value::Double(*share)),
        FlagState::Text(text) => cx.new_string(text),
    };
    let is_writable = row.name == WRITABLE;
    let arguments = arguments![cx.new_string(row.name), value, is_writable, is_writable, origin];
    cx.construct(FLAG, &format!("(Ljava/lang/String;Ljava/lang/Object;ZZL{ORIGIN};)V"), arguments).await
}

/// The name of a constant of `VMOption.Origin`.
fn origin_of(vm: &Vm, flag: &str) -> &'static str {
    match vm.extension::<Environment>().command.origin(flag) {
        _ if flag == WRITABLE && resources(vm).shows_code_details.get().is_some() => "MANAGEMENT",
        Some(Origin::CommandLine) => "VM_CREATION",
        Some(Origin::Variable) => "ENVIRON_VAR",
        Some(Origin::FlagsFile) => "CONFIG_FILE",
        None => "DEFAULT",
    }
}

/// The file must be new. Only its owner may read it, since it has all that the program knows.
fn dump_heap(vm: &mut Vm, _this: Ref, path: Ref, only_live: bool) -> Result<()> {
    let failure = |errno: Errno| Throw::new("java/io/IOException", errno.to_string());
    let os = os(vm);
    let options = OpenOptions { write: true, create: Some(0o600), exclusive: true, ..OpenOptions::default() };
    let file = os.open(vm.string(path.non_null()?).as_bytes(), options).map_err(failure)?;
    if only_live {
        vm.collect_garbage();
    }
    let outcome = heap_dump::write(vm, file);
    outcome.and(os.close(file)).map_err(failure)
}
