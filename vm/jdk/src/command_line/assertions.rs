//! The `-ea` and `-da` options: in which classes `assert` statements run.

/// What the command line said about assertions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Assertions {
    /// For classes of every loader but the boot loader.
    pub user_default: bool,
    pub system_default: bool,
    /// Dotted class names, in the order given.
    pub classes: Vec<(String, bool)>,
    /// Dotted package names, in the order given. The unnamed package is the empty string.
    pub packages: Vec<(String, bool)>,
}

impl Assertions {
    /// Records an option, and says whether it was about assertions.
    pub(super) fn accept(&mut self, option: &str) -> bool {
        let (name, scope) = option.split_once(':').unwrap_or((option, ""));
        let enable = name.starts_with("-e");
        match (name, scope) {
            ("-esa" | "-enablesystemassertions" | "-dsa" | "-disablesystemassertions", "") => {
                self.system_default = enable
            }
            ("-ea" | "-enableassertions" | "-da" | "-disableassertions", _) => {
                match scope.strip_suffix("...") {
                    Some(package) => self.packages.push((package.to_owned(), enable)),
                    None if scope.is_empty() => self.user_default = enable,
                    None => self.classes.push((scope.to_owned(), enable)),
                }
            }
            _ => return false,
        }
        true
    }

    /// Whether assertions run in a class, named with dots or slashes. The most specific option
    /// decides, and of two equally specific ones the later.
    pub fn desired_status(&self, class: &str, in_boot_loader: bool) -> bool {
        let lookup = |rules: &[(String, bool)], name: &str| {
            rules.iter().rev().find(|(scope, _)| scope == name).map(|&(_, enable)| enable)
        };
        let class = class.replace('/', ".");
        let unnamed = (!class.contains('.')).then_some("");
        let mut packages = class.rmatch_indices('.').map(|(end, _)| &class[..end]).chain(unnamed);
        lookup(&self.classes, &class)
            .or_else(|| packages.find_map(|package| lookup(&self.packages, package)))
            .unwrap_or(if in_boot_loader { self.system_default } else { self.user_default })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_specific_option_decides() {
        let mut assertions = Assertions::default();
        for option in ["-da:a.b...", "-ea:a...", "-ea:a.b.Kept", "-ea:..."] {
            assert!(assertions.accept(option));
        }
        let enabled = ["a/A", "a/c/A", "a/b/Kept", "Plain"];
        let disabled = ["a/b/A", "a/b/c/A", "ab/A"];
        assert!(enabled.iter().all(|class| assertions.desired_status(class, false)));
        assert!(!disabled.iter().any(|class| assertions.desired_status(class, false)));
    }

    #[test]
    fn system_classes_have_their_own_default() {
        let mut assertions = Assertions::default();
        assertions.accept("-ea");
        assert!(assertions.desired_status("a/A", false));
        assert!(!assertions.desired_status("java/lang/String", true));
    }
}
