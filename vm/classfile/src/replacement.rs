//! Comparing two class files of one class: whether the second may replace the first, and which bodies it changes.
//!
//! Objects, vtables and linked instructions all rely on a class's members, so only code, constants and annotations may
//! differ. The rules are those of `RedefineClasses` in the JVM Tool Interface.

use crate::{ClassFile, Constant, ConstantPool, Instruction, Method};

impl ClassFile {
    /// An error says what `new` attempts to do, in HotSpot's words.
    pub fn check_replacement(&self, new: &ClassFile) -> Result<(), &'static str> {
        if self.super_name() != new.super_name() || !self.interface_names().eq(new.interface_names()) {
            return Err("change superclass or interfaces");
        }
        if self.access_flags != new.access_flags {
            return Err("change the class modifiers");
        }
        if self.relatives() != new.relatives() || self.components() != new.components() {
            return Err("change the class NestHost, NestMembers, Record, or PermittedSubclasses attribute");
        }
        if !self.schema().eq(new.schema()) {
            return Err("change the schema (add/remove fields)");
        }
        if new.methods.iter().any(|method| self.counterpart(new, method).is_none()) {
            return Err("add a method");
        }
        for method in &self.methods {
            if new.counterpart(self, method).ok_or("delete a method")?.access_flags != method.access_flags {
                return Err("change method modifiers");
            }
        }
        Ok(())
    }

    /// The method that has the same name and descriptor as one of `other`'s.
    pub fn counterpart(&self, other: &ClassFile, method: &Method) -> Option<&Method> {
        let key = other.key(method);
        self.methods.iter().find(|own| self.key(own) == key)
    }

    /// Whether one of `other`'s methods has a counterpart that certainly does the same. Their constants may have
    /// different indices.
    pub fn has_equivalent(&self, other: &ClassFile, method: &Method) -> bool {
        let Some(own) = self.counterpart(other, method) else { return false };
        let (Some(first), Some(second)) = (self.code(own), other.code(method)) else {
            return own.access_flags == method.access_flags;
        };
        let pools = [&self.constant_pool, &other.constant_pool];
        let mut bci = 0;
        while bci < first.end() {
            match (first.decode(bci), second.decode(bci)) {
                (Ok((one, next)), Ok((another, end)))
                    if next == end && do_the_same(pools, &one, &another) =>
                {
                    bci = next
                }
                _ => return false,
            }
        }
        // Whoever adds a handler also adds its code.
        bci == second.end() && first.exception_table.len() == second.exception_table.len()
    }

    fn key(&self, method: &Method) -> (&str, &str) {
        (self.constant_pool.utf8(method.name), self.constant_pool.utf8(method.descriptor))
    }

    fn schema(&self) -> impl Iterator<Item = (u16, &str, &str)> {
        let pool = &self.constant_pool;
        self.fields
            .iter()
            .map(|field| (field.access_flags.0, pool.utf8(field.name), pool.utf8(field.descriptor)))
    }

    /// The nest's host, its members, and the permitted subclasses.
    fn relatives(&self) -> [Vec<&str>; 3] {
        let lists = [
            Vec::from_iter(self.nest_host()),
            self.nest_members(),
            self.permitted_subclasses().unwrap_or_default(),
        ];
        lists.map(|indices| {
            let mut names: Vec<&str> =
                indices.iter().map(|&index| self.constant_pool.class_name(index)).collect();
            names.sort_unstable();
            names
        })
    }

    fn components(&self) -> Option<Vec<[&str; 2]>> {
        let indices = self.record_components()?.into_iter().map(|each| [each.name, each.descriptor]);
        Some(indices.map(|pair| pair.map(|index| self.constant_pool.utf8(index))).collect())
    }
}

fn do_the_same(pools: [&ConstantPool; 2], first: &Instruction, second: &Instruction) -> bool {
    use Instruction::*;
    match (first, second) {
        (Invoke(kind, a), Invoke(other, b)) => kind == other && are_equal(pools, *a, *b),
        (NewMultiArray(a, depth), NewMultiArray(b, other)) => depth == other && are_equal(pools, *a, *b),
        (Ldc(a), Ldc(b))
        | (GetStatic(a), GetStatic(b))
        | (PutStatic(a), PutStatic(b))
        | (GetField(a), GetField(b))
        | (PutField(a), PutField(b))
        | (New(a), New(b))
        | (NewReferenceArray(a), NewReferenceArray(b))
        | (CheckCast(a), CheckCast(b))
        | (InstanceOf(a), InstanceOf(b)) => are_equal(pools, *a, *b),
        _ => first == second,
    }
}

/// A method handle, or what a bootstrap method makes, counts as different from everything.
pub(crate) fn are_equal([first, second]: [&ConstantPool; 2], a: u16, b: u16) -> bool {
    use Constant::*;
    match (first.get(a), second.get(b)) {
        (number @ (Integer(_) | Long(_)), other) => number == other,
        (Float(a), Float(b)) => a.to_bits() == b.to_bits(),
        (Double(a), Double(b)) => a.to_bits() == b.to_bits(),
        (Utf8(_), Utf8(_)) => first.utf8(a) == second.utf8(b),
        (String { utf8: a }, String { utf8: b }) | (Class { name: a }, Class { name: b }) => {
            first.utf16(a) == second.utf16(b)
        }
        (Fieldref { .. }, Fieldref { .. })
        | (Methodref { .. }, Methodref { .. })
        | (InterfaceMethodref { .. }, InterfaceMethodref { .. }) => {
            let a = first.member(a);
            let b = second.member(b);
            a.name == b.name && a.descriptor == b.descriptor && are_equal([first, second], a.class, b.class)
        }
        _ => false,
    }
}
