//! The module `java.desktop`, without a screen: colours, geometry, fonts and images as values, events, Swing's
//! models, and beans.
//!
//! All that is plain Java. What would draw, measure text or convert colours is stopped where it starts, because an
//! exception from a static initializer further in would reach the program as an `Error`.

use siphon_core::{Natives, Ref, Result, Throw, Vm};

/// Each initializer calls a native in which C would look up fields.
const CLASSES_WITH_IDS: &str = "\
    java/awt/AWTEvent java/awt/Checkbox java/awt/CheckboxMenuItem java/awt/Choice java/awt/Component \
    java/awt/Container java/awt/Cursor java/awt/Dialog java/awt/Dimension java/awt/Event java/awt/Font \
    java/awt/FontMetrics java/awt/Frame java/awt/Insets java/awt/Label java/awt/Menu java/awt/MenuBar \
    java/awt/MenuItem java/awt/Scrollbar java/awt/ScrollPane java/awt/ScrollPaneAdjustable java/awt/TextArea \
    java/awt/Toolkit java/awt/TrayIcon java/awt/Window \
    java/awt/event/InputEvent java/awt/event/KeyEvent java/awt/event/MouseEvent \
    java/awt/image/BufferedImage java/awt/image/ColorModel java/awt/image/IndexColorModel java/awt/image/Kernel \
    java/awt/image/Raster java/awt/image/SampleModel java/awt/image/SinglePixelPackedSampleModel \
    sun/awt/image/ByteComponentRaster sun/awt/image/BytePackedRaster sun/awt/image/GifImageDecoder \
    sun/awt/image/ImageRepresentation sun/awt/image/IntegerComponentRaster sun/awt/image/JPEGImageDecoder \
    sun/awt/image/ShortComponentRaster sun/java2d/Disposer sun/java2d/pipe/Region";

const NO_SCREEN: &str = "Siphon has no screen.";

/// The fonts that every Java has. Any other name stands for the first.
const FAMILIES: [&str; 5] = ["Dialog", "DialogInput", "Monospaced", "SansSerif", "Serif"];

pub(super) fn register(natives: &mut Natives) {
    for class in CLASSES_WITH_IDS.split(' ') {
        natives.class(class).nothing(&["initIDs"]);
    }
    natives.refuse_rest_of("java.desktop");
    natives
        .class("sun/awt/PlatformGraphicsInfo")
        .native("getDefaultHeadlessProperty()Z", |_: &mut Vm| true)
        .native("getDefaultHeadlessMessage()Ljava/lang/String;", |vm: &mut Vm| vm.intern(NO_SCREEN));
    natives.class("sun/awt/X11GraphicsEnvironment").native("initDisplay", open_display);
    natives
        .class("sun/java2d/SunGraphicsEnvironment")
        .native("createGraphics(Ljava/awt/image/BufferedImage;)Ljava/awt/Graphics2D;", graphics);
    natives.class("sun/font/SunFontManager").nothing(&["initStatic()V"]);
    natives
        .class("sun/font/PlatformFontInfo")
        .native("createFontManager()Lsun/font/FontManager;", font_manager);
    natives.class("java/awt/Font").native("getFamily(Ljava/util/Locale;)Ljava/lang/String;", family);
    natives.class("sun/java2d/cmm/lcms/LCMS").native("getModule()Lsun/java2d/cmm/PCMM;", colour_manager);
    // It says whether the library for printing has been found.
    natives.class("sun/print/CUPSPrinter").native("initIDs", |_: &mut Vm| false);
    register_jpeg(natives);
}

/// The program has set `java.awt.headless` to false.
fn open_display(_: &mut Vm, _wants_opengl: bool) -> Result<()> {
    Err(Throw::new("java/awt/AWTError", NO_SCREEN))
}

fn graphics(_: &mut Vm, _this: Ref, _image: Ref) -> Result<Ref> {
    Err(Throw::new("java/lang/UnsupportedOperationException", "Siphon cannot draw"))
}

/// This kind of `UnsupportedOperationException` is the one that dialogs document, and they measure text first.
fn font_manager(_: &mut Vm) -> Result<Ref> {
    Err(Throw::new("java/awt/HeadlessException", "Siphon cannot measure or draw text. "))
}

fn colour_manager(_: &mut Vm) -> Result<Ref> {
    Err(Throw::new("java/awt/color/CMMException", "Siphon cannot convert between colour profiles"))
}

/// The library would ask the font manager, even for `toString`.
fn family(vm: &mut Vm, font: Ref, locale: Ref) -> Result<Ref> {
    locale.non_null()?;
    let name = vm.string(vm.get(font, "name"));
    let family = FAMILIES
        .iter()
        .find(|family| name.split('.').next().is_some_and(|name| name.eq_ignore_ascii_case(family)));
    Ok(vm.intern(family.unwrap_or(&FAMILIES[0])))
}

/// `ImageIO` needs a reader or a writer to exist before it can report a failure. Neither has any state here.
fn register_jpeg(natives: &mut Natives) {
    let failure = || Throw::new("javax/imageio/IIOException", "Siphon cannot read or write JPEG");
    natives
        .class("com/sun/imageio/plugins/jpeg/JPEGImageReader")
        .nothing(&["initReaderIDs", "setSource", "resetReader", "resetLibraryState", "disposeReader"])
        .nothing(&["abortRead", "clearNativeReadAbortFlag"])
        .native("initJPEGImageReader", |_: &mut Vm, _: Ref| 0i64)
        .native("readImageHeader", move |_: &mut Vm, _: Ref, _: i64, _: bool, _: bool| {
            Err::<bool, _>(failure())
        });
    natives
        .class("com/sun/imageio/plugins/jpeg/JPEGImageWriter")
        .nothing(&["initWriterIDs", "setDest", "abortWrite", "resetWriter", "disposeWriter"])
        .native("initJPEGImageWriter", |_: &mut Vm, _: Ref| 0i64)
        .native("writeTables", move |_: &mut Vm, _: Ref, _: i64, _: Ref, _: Ref, _: Ref| Err::<(), _>(failure()))
        .native(
            "writeOnThread(Ljavax/imageio/metadata/IIOMetadata;Ljavax/imageio/IIOImage;Ljavax/imageio/ImageWriteParam;)V",
            move |_: &mut Vm, _: Ref, _: Ref, _: Ref, _: Ref| Err::<(), _>(failure()),
        );
}
