//! The natives of `java.lang.Class` that name its relatives: inner and outer classes, its nest, and the
//! subclasses that it permits.

use siphon_classfile::{ClassFile, InnerClass};
use siphon_core::{ClassId, Cx, Handle, Natives, Ref, Result, Throw, Vm};

use crate::natives::reflect::Source;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Class")
        .native("getSimpleBinaryName0", simple_binary_name)
        .task("getDeclaringClass0", declaring_class)
        .task("getDeclaredClasses0", declared_classes)
        .task("getEnclosingMethod0", enclosing_method)
        .task("getNestHost0", nest_host)
        .task("getNestMembers0", nest_members)
        .task("getPermittedSubclasses0", permitted_subclasses);
}

/// The row of `InnerClasses` that is about the class itself.
fn own_entry(file: &ClassFile) -> Option<InnerClass> {
    file.inner_classes().into_iter().find(|entry| file.constant_pool.class_name(entry.inner) == file.name())
}

fn simple_binary_name(vm: &mut Vm, this: Ref) -> Ref {
    let Some(file) = vm[vm.class_of_mirror(this)].file.as_deref().cloned() else { return Ref::NULL };
    let entry = own_entry(&file).filter(|entry| entry.name != 0);
    entry.map_or(Ref::NULL, |entry| vm.intern(file.constant_pool.utf8(entry.name)))
}

async fn declaring_class(mut cx: Cx, this: Handle) -> Result<Ref> {
    let class = cx.class_of_mirror(this.get());
    let entry = cx[class].file.as_ref().and_then(|file| own_entry(file)).filter(|entry| entry.outer != 0);
    let Some(entry) = entry else { return Ok(Ref::NULL) };
    let outer = cx.resolve_class(class, entry.outer).await?;
    check_membership(&cx, outer, class)?;
    Ok(cx.mirror(outer))
}

async fn declared_classes(mut cx: Cx, this: Handle) -> Result<Ref> {
    let class = cx.class_of_mirror(this.get());
    let mut members = Vec::new();
    if let Some(source) = Source::of(&cx, class) {
        for index in member_classes(&cx, class) {
            members.push(source.resolve(&mut cx, index).await?);
        }
    }
    Ok(cx.new_mirror_array(&members))
}

/// The constants that name the member classes.
fn member_classes(vm: &Vm, outer: ClassId) -> Vec<u16> {
    let Some(file) = &vm[outer].file else { return Vec::new() };
    let is_member =
        |entry: &InnerClass| entry.outer != 0 && vm[outer].name == file.constant_pool.class_name(entry.outer);
    file.inner_classes().into_iter().filter(is_member).map(|entry| entry.inner).collect()
}

fn check_membership(vm: &Vm, outer: ClassId, inner: ClassId) -> Result<()> {
    let names_inner = |index| vm[inner].name == vm[outer].class_file().constant_pool.class_name(index);
    if member_classes(vm, outer).into_iter().any(names_inner) {
        return Ok(());
    }
    let outer = vm[outer].java_name();
    let inner = vm[inner].java_name();
    let message = format!("{outer} and {inner} disagree on InnerClasses attribute");
    Err(Throw::new("java/lang/IncompatibleClassChangeError", message))
}

/// The enclosing class, and the method's name and descriptor if there is a method.
async fn enclosing_method(mut cx: Cx, this: Handle) -> Result<Ref> {
    let class = cx.class_of_mirror(this.get());
    let Some(file) = cx[class].file.as_deref().cloned() else { return Ok(Ref::NULL) };
    let Some((enclosing, method)) = file.enclosing_method() else { return Ok(Ref::NULL) };
    let enclosing = cx.resolve_class(class, enclosing).await?;
    let mut answer = [cx.mirror(enclosing), Ref::NULL, Ref::NULL];
    if method != 0 {
        let (name, descriptor) = file.constant_pool.name_and_type(method);
        answer[1] = cx.intern(name);
        answer[2] = cx.new_string(descriptor);
    }
    Ok(cx.new_array_from(&answer))
}

async fn nest_host(mut cx: Cx, this: Handle) -> Result<Ref> {
    let class = cx.class_of_mirror(this.get());
    let host = cx.nest_host(class).await?;
    Ok(cx.mirror(host))
}

async fn nest_members(mut cx: Cx, this: Handle) -> Result<Ref> {
    let class = cx.class_of_mirror(this.get());
    let host = cx.nest_host(class).await?;
    let listed = cx[host].file.as_ref().map_or(Vec::new(), |file| file.nest_members());
    let mut members = vec![host];
    for member in resolvable_classes(&mut cx, host, listed).await? {
        if cx.nest_host(member).await? == host {
            members.push(member);
        }
    }
    Ok(cx.new_mirror_array(&members))
}

async fn permitted_subclasses(mut cx: Cx, this: Handle) -> Result<Ref> {
    let class = cx.class_of_mirror(this.get());
    let Some(listed) = cx[class].file.as_ref().and_then(|file| file.permitted_subclasses()) else {
        return Ok(Ref::NULL);
    };
    let subclasses = resolvable_classes(&mut cx, class, listed).await?;
    Ok(cx.new_mirror_array(&subclasses))
}

/// Leaves out the classes that fail to resolve, unless the VM is to blame.
async fn resolvable_classes(cx: &mut Cx, from: ClassId, indices: Vec<u16>) -> Result<Vec<ClassId>> {
    let mut classes = Vec::new();
    let Some(source) = Source::of(cx, from) else { return Ok(classes) };
    for index in indices {
        match source.resolve(cx, index).await {
            Ok(class) => classes.push(class),
            Err(throw) if cx.is_thrown(&throw, "java/lang/VirtualMachineError") => return Err(throw),
            Err(_) => {}
        }
    }
    Ok(classes)
}
