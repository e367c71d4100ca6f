// Of two faults in a class file, the one that is read first is reported. A loader's modules and packages must not clash.
// modes: -stress -optimizing-hot (the work is in natives)
import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.module.*;
import java.nio.ByteBuffer;
import java.util.*;

public class FirstFault extends ClassLoader {
    static byte[] sound(String name, int flags) {
        return ClassFile.of().build(ClassDesc.of(name), type -> type.withFlags(flags).withField("field", ConstantDescs.CD_int, 0));
    }

    static byte[] cutShort(byte[] bytes) { return Arrays.copyOf(bytes, bytes.length - 3); }

    static byte[] withVersion(byte[] bytes, int major, int minor) {
        return ByteBuffer.wrap(bytes.clone()).putShort(4, (short) minor).putShort(6, (short) major).array();
    }

    String define(String name, byte[] bytes) {
        try {
            return defineClass(name, bytes, 0, bytes.length).getName();
        } catch (LinkageError | SecurityException e) {
            return e instanceof UnsupportedClassVersionError || e.getMessage().contains("wrong name") ? e.toString() : e.getClass().getName();
        }
    }

    void defineModule(String name, String packageName) {
        var descriptor = ModuleDescriptor.newModule(name).packages(Set.of(packageName)).build();
        var reference = new ModuleReference(descriptor, null) {
            public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
        var finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String wanted) { return wanted.equals(name) ? Optional.of(reference) : Optional.empty(); }
            public Set<ModuleReference> findAll() { return Set.of(reference); }
        };
        try {
            var boot = ModuleLayer.boot();
            System.out.println(boot.defineModules(boot.configuration().resolve(finder, ModuleFinder.of(), Set.of(name)), _ -> this));
        } catch (LayerInstantiationException e) {
            System.out.println(e.getMessage().replaceAll(" @\\w+", ""));
        }
    }

    public static void main(String[] args) {
        byte[] plain = sound("p.A", 0);
        var files = new ArrayList<byte[]>();
        for (int[] version : new int[][] {{99, 0}, {44, 0}, {69, 3}, {69, 0xffff}, {68, 0xffff}, {55, 3}}) {
            files.add(withVersion(Arrays.copyOf(plain, 8), version[0], version[1]));
            files.add(withVersion(plain, version[0], version[1]));
        }
        files.add(Arrays.copyOf(withVersion(plain, 99, 0), 7));
        files.add(cutShort(plain));
        files.add(Arrays.copyOf(plain, plain.length + 1));
        files.add(sound("p.A", ClassFile.ACC_FINAL | ClassFile.ACC_ABSTRACT));
        files.add(cutShort(sound("p.A", ClassFile.ACC_MODULE)));
        files.add(sound("java.lang.A", 0));
        files.add(cutShort(sound("java.lang.A", 0)));
        for (byte[] file : files) {
            for (String name : Arrays.asList("p.A", "q.B", null)) System.out.println(new FirstFault().define(name, file));
        }

        var loader = new FirstFault();
        loader.define("p.A", plain);
        loader.defineModule("one", "a.b");
        loader.defineModule("one", "c");
        loader.defineModule("one", "a.b");
        loader.defineModule("two", "a.b");
        loader.defineModule("three", "p");
        loader.defineModule("four", "java.extra");
        loader.defineModule("five", "c");
    }
}
