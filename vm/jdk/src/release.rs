//! A JDK's `release` file, which says what build it is.

/// The one version of the class library whose natives Siphon has.
pub const FEATURE_VERSION: &str = "25";

/// Lines of the form `KEY="value"`.
pub struct Release(String);

impl Release {
    /// Takes the file's contents, and [checks](Self::check) nothing yet.
    pub fn new(text: String) -> Release {
        Release(text)
    }

    /// The value of a key such as `JAVA_VERSION`, without its quotes.
    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.0
            .lines()
            .find_map(|line| Some(line.strip_prefix(key)?.strip_prefix('=')?.trim().trim_matches('"')))
    }

    /// Says why Siphon cannot run this library, if it cannot.
    pub fn check(&self) -> Result<(), String> {
        let version = self.get("JAVA_VERSION").ok_or("its `release` file names no version")?;
        if version.split(['.', '-', '+']).next() != Some(FEATURE_VERSION) {
            return Err(format!("it has version {version}"));
        }
        // An image made by jlink names no system.
        match self.get("OS_NAME") {
            None | Some("Linux") => Ok(()),
            Some(system) => Err(format!("it was built for {system}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_25_for_linux_fits() {
        let check = |text: &str| Release::new(text.to_owned()).check();
        assert_eq!(check("JAVA_VERSION_DATE=\"2026\"\nJAVA_VERSION=\"25.0.3\"\nOS_NAME=\"Linux\""), Ok(()));
        assert_eq!(check("JAVA_VERSION=\"250\""), Err("it has version 250".into()));
        assert_eq!(check("JAVA_VERSION=\"25\"\nOS_NAME=\"Darwin\""), Err("it was built for Darwin".into()));
    }
}
