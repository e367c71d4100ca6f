//! Users and groups. The system may ask a server for them, so a thread of its own does.

use nix::unistd::{self, Gid, Group, Uid, User};
use siphon_core::{Cx, Handle, JavaAddress, Natives, Ref, Result, Vm};
use siphon_jdk::native_support::{OrThrow, c_string, in_background};
use siphon_jdk::os::Errno;

use crate::system::errno;

/// The library's word for a name that nobody has.
const NOBODY: i32 = -1;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/fs/UnixNativeDispatcher")
        .task("getpwuid", |cx: Cx, id: i32| {
            name(cx, move || Ok(User::from_uid(Uid::from_raw(id as u32))?.map(|user| user.name)))
        })
        .task("getgrgid", |cx: Cx, id: i32| {
            name(cx, move || Ok(Group::from_gid(Gid::from_raw(id as u32))?.map(|group| group.name)))
        })
        .task("getpwnam0", |cx: Cx, name: JavaAddress| {
            number(cx, name, |name| Ok(User::from_name(name)?.map(|user| user.uid.as_raw())))
        })
        .task("getgrnam0", |cx: Cx, name: JavaAddress| {
            number(cx, name, |name| Ok(Group::from_name(name)?.map(|group| group.gid.as_raw())))
        });
    natives.class("com/sun/security/auth/module/UnixSystem").task("getUnixInfo", describe_user);
    natives
        .class("jdk/internal/misc/VM")
        .native("getuid", |_: &mut Vm| i64::from(Uid::current().as_raw()))
        .native("geteuid", |_: &mut Vm| i64::from(Uid::effective().as_raw()))
        .native("getgid", |_: &mut Vm| i64::from(Gid::current().as_raw()))
        .native("getegid", |_: &mut Vm| i64::from(Gid::effective().as_raw()));
}

async fn name(
    mut cx: Cx,
    find: impl FnOnce() -> nix::Result<Option<String>> + Send + 'static,
) -> Result<Ref> {
    let found = in_background(&mut cx, move || find().map_err(errno)?.ok_or(Errno::NOENT)).await;
    let name = found.flatten().or_throw(&mut cx)?;
    Ok(cx.new_array_from(name.as_bytes()))
}

async fn number(mut cx: Cx, name: JavaAddress, find: fn(&str) -> nix::Result<Option<u32>>) -> Result<i32> {
    let name = String::from_utf8_lossy(&c_string(&cx, name)).into_owned();
    let found = in_background(&mut cx, move || find(&name).map_err(errno)).await;
    Ok(found.flatten().or_throw(&mut cx)?.map_or(NOBODY, |id| id as i32))
}

async fn describe_user(mut cx: Cx, this: Handle) -> Result<()> {
    let user = in_background(&mut cx, || User::from_uid(Uid::current()).ok().flatten()).await?;
    let group = user.as_ref().map_or(unistd::getgid(), |user| user.gid);
    cx.set(this.get(), "uid", i64::from(Uid::current().as_raw()));
    cx.set(this.get(), "gid", i64::from(group.as_raw()));
    let name = user.map_or(Ref::NULL, |user| cx.new_string(&user.name));
    cx.set(this.get(), "username", name);
    let groups = rustix::process::getgroups().map_err(errno)?;
    let groups: Vec<i64> = groups.iter().map(|group| group.as_raw().into()).collect();
    let groups = cx.new_array_from(&groups);
    cx.set(this.get(), "groups", groups);
    Ok(())
}
