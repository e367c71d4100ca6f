//! The classes of `java.awt` that need no screen: colours, geometry, and images as arrays of pixels.
//!
//! They are plain Java, except that each initializer calls a native in which C would look up fields. Whatever draws
//! or opens a window is still missing.

use siphon_core::Natives;

const CLASSES: &[&str] = &[
    "java/awt/Dimension",
    "java/awt/Insets",
    "java/awt/Toolkit",
    "java/awt/image/BufferedImage",
    "java/awt/image/ColorModel",
    "java/awt/image/IndexColorModel",
    "java/awt/image/Raster",
    "java/awt/image/SampleModel",
    "java/awt/image/SinglePixelPackedSampleModel",
    "sun/awt/image/ByteComponentRaster",
    "sun/awt/image/BytePackedRaster",
    "sun/awt/image/IntegerComponentRaster",
    "sun/awt/image/ShortComponentRaster",
    "sun/java2d/Disposer",
];

pub(super) fn register(natives: &mut Natives) {
    for class in CLASSES {
        natives.class(class).nothing(&["initIDs"]);
    }
}
