// Modules that a program defines while it runs are held to what they read and export.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.classfile.attribute.*;
import java.lang.constant.*;
import java.lang.module.ModuleFinder;
import java.nio.file.*;
import java.util.*;
import java.util.function.Consumer;

public class Layers {
    static void write(String module, String name, byte[] bytes) throws Exception {
        Path file = Path.of("modules", module, name.replace('.', '/') + ".class");
        Files.createDirectories(file.getParent());
        Files.write(file, bytes);
    }

    static void module(String name, Consumer<ModuleAttribute.ModuleAttributeBuilder> shape) throws Exception {
        write(name, "module-info", ClassFile.of().buildModule(ModuleAttribute.of(ModuleDesc.of(name),
                shape.andThen(module -> module.requires(ModuleDesc.of("java.base"), 0, null)))));
    }

    /** A class whose `run` gives the class `used`. */
    static void user(String module, String name, String used) throws Exception {
        write(module, name, ClassFile.of().build(ClassDesc.of(name), type -> type.withFlags(ACC_PUBLIC)
                .withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, c -> c.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("run", MethodTypeDesc.of(CD_Object), ACC_PUBLIC | ACC_STATIC, c -> c.ldc(ClassDesc.of(used)).areturn())));
    }

    static void run(ClassLoader loader, String name) {
        try {
            System.out.println(loader.loadClass(name).getMethod("run").invoke(null));
        } catch (ReflectiveOperationException e) {
            System.out.println(tidy(e.getCause() == null ? e : e.getCause()));
        }
    }

    static String tidy(Throwable e) { return e.toString().replaceAll(" @(0x)?\\p{XDigit}+", ""); }

    public static void main(String[] args) throws Exception {
        module("library", m -> m.moduleVersion("1.2").exports(PackageDesc.of("open"), 0));
        module("client", m -> m.requires(ModuleDesc.of("library"), 0, null).exports(PackageDesc.of("client"), 0));
        module("stranger", m -> m.exports(PackageDesc.of("stranger"), 0));
        user("library", "open.Api", "closed.Part");
        user("library", "closed.Part", "open.Api");
        user("client", "client.Exported", "open.Api");
        user("client", "client.Unexported", "closed.Part");
        user("client", "client.Granted", "closed.Part");
        user("client", "client.Unnamed", "Layers");
        user("client", "client.UnnamedLater", "Layers");
        user("stranger", "stranger.Unread", "open.Api");
        user("stranger", "stranger.Granted", "open.Api");

        var configuration = ModuleLayer.boot().configuration().resolve(ModuleFinder.of(Path.of("modules")), ModuleFinder.of(), List.of("client", "stranger"));
        var controller = ModuleLayer.defineModulesWithOneLoader(configuration, List.of(ModuleLayer.boot()), Layers.class.getClassLoader());
        ClassLoader loader = controller.layer().findLoader("client");
        for (String name : List.of("open.Api", "closed.Part", "client.Exported", "client.Unexported", "client.Unnamed", "stranger.Unread")) run(loader, name);

        Module[] modules = List.of("library", "client", "stranger").stream().map(name -> controller.layer().findModule(name).get()).toArray(Module[]::new);
        controller.addExports(modules[0], "closed", modules[1]).addReads(modules[2], modules[0]).addReads(modules[1], Layers.class.getModule());
        for (String name : List.of("client.Granted", "stranger.Granted", "client.UnnamedLater", "client.Unexported")) run(loader, name);
        try {
            System.out.println((String) loader.loadClass("open.Api").getConstructor().newInstance());
        } catch (ClassCastException e) {
            System.out.println(tidy(e));
        }
    }
}
