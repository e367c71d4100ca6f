//! The names that `-XX:DisableIntrinsic` takes.

/// Whether a name means the intrinsic for a method. It may be that of the method, of its class, or both. HotSpot's
/// form, such as `_bitCount_i`, means all the methods called `bitCount`. A class may be written with dots or slashes.
pub fn names_intrinsic(name: &str, class: &str, method: &str) -> bool {
    if let Some(rest) = name.strip_prefix('_') {
        return rest.split('_').next() == Some(method);
    }
    let tail = format!("/{}", name.replace("::", "/").replace('.', "/"));
    let class = format!("/{}", class.replace('.', "/"));
    class.ends_with(&tail) || format!("{class}/{method}").ends_with(&tail)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_intrinsic_has_several_names() {
        for name in ["bitCount", "Long", "Long.bitCount", "java.lang.Long::bitCount", "_bitCount_l"] {
            assert!(names_intrinsic(name, "java/lang/Long", "bitCount"), "{name}");
        }
        for name in ["", "Count", "lang", "Integer::bitCount", "ong::bitCount", "_bit"] {
            assert!(!names_intrinsic(name, "java/lang/Long", "bitCount"), "{name}");
        }
    }
}
