//! Modules that only wrap a service which Siphon does not reach. Each fails as on a system without that service.

use siphon_core::{Cx, Handle, Natives, Ref, Result, Throw, Vm};

pub(super) fn register(natives: &mut Natives) {
    natives.class("sun/nio/ch/sctp/SctpNet").nothing(&["init"]);
    natives.class("sun/nio/ch/sctp/SctpChannelImpl").nothing(&["initIDs"]);
    natives.refuse_rest_of("jdk.sctp");

    natives.class("sun/security/pkcs11/wrapper/PKCS11").nothing(&["initializeLibrary"]);
    natives.refuse_rest_of("jdk.crypto.cryptoki");

    natives
        .class("sun/tools/attach/AttachProviderImpl")
        .native("attachVirtualMachine(Ljava/lang/String;)Lcom/sun/tools/attach/VirtualMachine;", attach);
    natives
        .class("sun/tools/attach/HotSpotAttachProvider")
        .task("listVirtualMachines()Ljava/util/List;", attachable_vms);
}

fn attach(_: &mut Vm, _provider: Ref, _process: Ref) -> Result<Ref> {
    Err(Throw::new("java/io/IOException", "Siphon cannot attach to a VM"))
}

async fn attachable_vms(mut cx: Cx, _provider: Handle) -> Result<Ref> {
    Ok(cx.construct("java/util/ArrayList", "()V", []).await?.get())
}
