//! Redefinition: giving the methods of a loaded class other bodies, as `java.lang.instrument` lets an agent do.
//!
//! All that can fail or run Java comes first. Then, in one step, compiled code with a copy of an old body is
//! invalidated, and each class gets its next version. `classes/versions.rs` says what becomes of the old one.
//!
//! Invariant: either all the classes of a request change, or none does. A frame runs one version to its end.

use std::sync::Arc;

use siphon_classfile::{ClassFile, Expectation};
use siphon_jit::{ClassId, well_known};

use crate::Vm;
use crate::classes::State;
use crate::events::Event;
use crate::lending::Cx;
use crate::loading::Definition;
use crate::values::{Result, Throw};

/// A class, and the class file that it is to have.
pub struct Redefinition {
    /// It must be [modifiable](crate::Class::is_modifiable).
    pub class: ClassId,
    /// Not yet parsed or checked.
    pub bytes: Vec<u8>,
    /// What a later retransformation is to start from, if not from those.
    pub untransformed: Option<Arc<[u8]>>,
}

/// A class file that has passed all checks.
struct Replacement {
    class: ClassId,
    file: Arc<ClassFile>,
    untransformed: Option<Arc<[u8]>>,
}

impl Cx {
    /// No initializer runs again, and all objects and static fields stay as they are. The caller keeps the classes loaded.
    pub async fn redefine_classes(&mut self, redefinitions: Vec<Redefinition>) -> Result<()> {
        let mut replacements = Vec::new();
        for redefinition in redefinitions {
            replacements.push(self.check_redefinition(redefinition).await?);
        }
        for replacement in replacements {
            self.redefine(replacement);
        }
        Ok(())
    }

    async fn check_redefinition(&mut self, redefinition: Redefinition) -> Result<Replacement> {
        let Redefinition { class, bytes, untransformed } = redefinition;
        assert!(self[class].is_modifiable(), "{} cannot be redefined", self[class].name);
        if let State::Failed(_) = self[class].state {
            return Err(Throw::new(well_known::INTERNAL_ERROR, "class redefinition failed: invalid class"));
        }
        let name = self[class].name;
        Definition::check_size(&name, bytes.len() as u64)?;
        let preview_enabled = self.options.enable_preview;
        let expectation = Expectation { name: Some(&name), is_hidden: false, preview_enabled };
        let file = Arc::new(expectation.parse(bytes.into())?);
        self[class].class_file().check_replacement(&file).map_err(|attempt| {
            let message = format!("class redefinition failed: attempted to {attempt}");
            Throw::new("java/lang/UnsupportedOperationException", message)
        })?;
        self.link(class).await?;
        self.verify(class, &file).await?;
        self.make_room_for_class(&file)?;
        Ok(Replacement { class, file, untransformed })
    }
}

impl Vm {
    // ANCHOR: redefine
    fn redefine(&mut self, Replacement { class, file, untransformed }: Replacement) {
        self.emit(Event::Redefine { class });
        self.invalidate_copies_of(class);
        let old_file = self[class].class_file().clone();
        let keeper = self.new_instance(self.known.classes.object);
        self.classes.begin_version(class, file.clone(), keeper, &mut self.heap.roots);
        self.add_latest_methods(class, &old_file, &file);
        self.classes[class].untransformed = untransformed;
        self.outdate_reflection(class);
    }
    // ANCHOR_END: redefine

    /// The library caches members and annotations, inherited ones too, until it sees this count change.
    fn outdate_reflection(&self, class: ClassId) {
        const COUNT: &str = "classRedefinedCount";
        let subclasses = self.subclasses(class).iter().copied().filter(|&subclass| subclass != class);
        for mirror in subclasses.chain([class]).map(|class| self.mirror(class)) {
            self.set(mirror, COUNT, self.get::<i32>(mirror, COUNT).wrapping_add(1));
        }
    }

    fn add_latest_methods(&mut self, class: ClassId, old_file: &ClassFile, file: &ClassFile) {
        let mut methods = Vec::new();
        for old in self[class].methods() {
            let declaration =
                *file.counterpart(old_file, &self[old].declaration).expect("it has been checked");
            let descriptor = self[old].descriptor;
            let mut method = self.classes.new_method(self.current_version(class), declaration, &descriptor);
            method.is_rewritten = self[old].is_rewritten || !old_file.has_equivalent(file, &declaration);
            methods.push(method);
            self.interpreter.forget_calls(&self.classes[old]);
        }
        let methods = self.add_methods(methods);
        self.classes.replace_methods(class, methods);
    }

    /// An agent has changed a class file on its way to being defined. `original` is what the loader had read.
    pub fn note_transformation(
        &mut self,
        class: ClassId,
        original: Arc<[u8]>,
        untransformed: Option<Arc<[u8]>>,
    ) {
        let file = self[class].class_file().clone();
        let original = ClassFile::parse(original).ok();
        for method in self[class].methods() {
            let declaration = &self[method].declaration;
            let is_same =
                original.as_ref().is_some_and(|original| original.has_equivalent(&file, declaration));
            self.classes[method].is_rewritten = !is_same;
        }
        self.classes[class].untransformed = untransformed;
    }
}
