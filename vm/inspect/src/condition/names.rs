//! What a name in a condition stands for (JLS 6.5): a local, else a field of this class or of one around it, else a
//! class, else a package.
//!
//! A class file has no imports, so a class or an imported enum constant is sought among the loaded classes.

use std::cell::RefCell;

use siphon_classfile::{BasicType, Constant, descriptor};
use siphon_core::{ClassId, Field, Held, Value, Vm};

use super::Result;
use super::evaluation::{Scope, not_kept, operand};
use super::operand::{Object, Operand};
use super::syntax::{Expression, Form};

pub enum Meaning<'a> {
    Value(Operand<'a>),
    Class(ClassId),
    /// A package, or nothing. The name has slashes.
    Unknown(String),
}

/// The searches through all loaded classes that have been made, since a condition is asked again and again.
#[derive(Clone, Debug, Default)]
pub struct Searches(RefCell<Vec<Search>>);

#[derive(Clone, Debug)]
struct Search {
    from: ClassId,
    sought: Sought,
    name: String,
    found: Option<ClassId>,
    /// The answer may change when another class is loaded.
    class_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Sought {
    /// As `java/util/Map$Entry`.
    FullName,
    /// As `Entry`.
    SimpleName,
    /// The enum that has a constant of this name.
    EnumConstant,
}

impl<'a> Scope<'a> {
    pub fn variable(&self, expression: &'a Expression) -> Result<Operand<'a>> {
        match self.meaning(expression)? {
            Meaning::Value(operand) => Ok(operand),
            Meaning::Class(_) => Err(format!("{} is a class, not a value.", expression.text)),
            Meaning::Unknown(name) => Err(self.unknown(&name)),
        }
    }

    pub fn unknown(&self, name: &str) -> String {
        let body = self.vm.body_of(self.call.method);
        let has_names =
            body.is_none_or(|body| body.code.max_locals == 0 || !body.code.local_variables.is_empty());
        match name.split_once('/') {
            Some((first, _)) => {
                format!("There is no variable {first} here, and no loaded class of that name.")
            }
            None if has_names => format!("There is no variable {name} here."),
            None => format!("There is no variable {name} here. Without javac -g, locals have no names."),
        }
    }

    pub fn meaning(&self, expression: &'a Expression) -> Result<Meaning<'a>> {
        let (owner, name) = match &expression.form {
            Form::Name(name) => return self.simple_name(name),
            Form::Member(owner, name) => (owner, name),
            _ => return self.evaluate(expression).map(Meaning::Value),
        };
        match self.meaning(owner)? {
            Meaning::Value(Operand::Null) => Err(format!("{} is null.", owner.text)),
            Meaning::Value(value) => self.member(value, name).map(Meaning::Value),
            Meaning::Class(class) => self.class_member(class, name),
            Meaning::Unknown(package) => {
                Ok(self.class_or_package(Sought::FullName, format!("{package}/{name}")))
            }
        }
    }

    fn simple_name(&self, name: &str) -> Result<Meaning<'a>> {
        if name == "this" {
            let this = self.this()?.ok_or("There is no this in a static method.")?;
            return Ok(Meaning::Value(Operand::Object(this, Some(self.vm[self.holder()].name.as_str()))));
        }
        if let Some(local) = self.local(name)? {
            return Ok(Meaning::Value(local));
        }
        for (depth, class) in self.enclosing_classes().enumerate() {
            if let Some(field) = find_field(self.vm, class, name).or_else(|| capture(self.vm, class, name)) {
                let object =
                    if field.access_flags.is_static() { None } else { self.enclosing_object(depth)? };
                return self.read(object, field).map(Meaning::Value);
            }
        }
        match self.search(Sought::EnumConstant, name) {
            Some(class) => self.class_member(class, name),
            None => Ok(self.class_or_package(Sought::SimpleName, name.into())),
        }
    }

    fn class_or_package(&self, sought: Sought, name: String) -> Meaning<'a> {
        self.search(sought, &name).map_or(Meaning::Unknown(name), Meaning::Class)
    }

    fn holder(&self) -> ClassId {
        self.vm[self.call.method].class
    }

    fn slot(&self, slot: u16) -> Option<Held> {
        self.values().locals.iter().find(|local| local.0 == slot).map(|local| local.1)
    }

    pub fn this(&self) -> Result<Option<Object>> {
        if self.vm[self.call.method].access_flags.is_static() {
            return Ok(None);
        }
        match self.slot(0).and_then(|held| operand(held, BasicType::Reference, None)) {
            Some(Operand::Object(object, _)) => Ok(Some(object)),
            _ => Err(not_kept("this")),
        }
    }

    fn local(&self, name: &str) -> Result<Option<Operand<'a>>> {
        let Some(body) = self.vm.body_of(self.call.method) else { return Ok(None) };
        let pool = &body.class_file.constant_pool;
        let mut rows = body.code.local_variables.iter();
        let row =
            rows.find(|row| (row.start..row.end).contains(&self.call.bci) && pool.utf8(row.name) == name);
        let Some(row) = row else { return Ok(None) };
        let declared = pool.utf8(row.descriptor);
        let local =
            self.slot(row.slot).and_then(|held| operand(held, local_type(held, declared), Some(declared)));
        local.map(Some).ok_or_else(|| not_kept(name))
    }

    /// The method's own class comes first.
    fn enclosing_classes(&self) -> impl Iterator<Item = ClassId> {
        let name = self.vm[self.holder()].name.as_str();
        let outer =
            name.rmatch_indices('$').filter_map(move |(end, _)| self.search(Sought::FullName, &name[..end]));
        [self.holder()].into_iter().chain(outer)
    }

    /// `this`, or the object so many classes further out. javac keeps each in a field such as `this$0`.
    fn enclosing_object(&self, depth: usize) -> Result<Option<Object>> {
        let mut object = self.this()?;
        for class in self.enclosing_classes().take(depth) {
            let mut fields = self.vm[class].fields().map(|field| &self.vm[field]);
            let link =
                fields.find(|field| field.name.starts_with("this$") && !field.access_flags.is_static());
            let Some((inner, link)) = object.zip(link) else { return Ok(None) };
            let Operand::Object(outer, _) = self.read(Some(inner), link)? else { return Ok(None) };
            object = Some(outer);
        }
        Ok(object)
    }

    fn member(&self, owner: Operand<'a>, name: &str) -> Result<Operand<'a>> {
        let no_field = || format!("The type {} has no field {name}.", self.type_name(owner));
        let Operand::Object(object, declared) = owner else { return Err(no_field()) };
        let class = self.class_of(object);
        if self.vm[class].component().is_some() && name == "length" {
            return Ok(self.length(object).into());
        }
        let declared =
            declared.map(|text| if text.ends_with(';') { descriptor::class_name(text) } else { text });
        let declared =
            self.vm.superclasses(class).find(|&class| Some(self.vm[class].name.as_str()) == declared);
        let field = declared.into_iter().chain([class]).find_map(|class| find_field(self.vm, class, name));
        self.read(Some(object), field.ok_or_else(no_field)?)
    }

    fn class_member(&self, class: ClassId, name: &str) -> Result<Meaning<'a>> {
        let owner = || self.vm[class].java_name();
        if let Some(field) = find_field(self.vm, class, name) {
            return self.read(None, field).map(Meaning::Value);
        }
        if name == "this" {
            let depth = self.enclosing_classes().position(|outer| outer == class);
            let object = depth.map(|depth| self.enclosing_object(depth)).transpose()?.flatten();
            let object = object.ok_or_else(|| format!("There is no {}.this here.", owner()))?;
            return Ok(Meaning::Value(Operand::Object(object, Some(self.vm[class].name.as_str()))));
        }
        let nested = self.search(Sought::FullName, &format!("{}${name}", self.vm[class].name));
        nested.map(Meaning::Class).ok_or_else(|| format!("{} has no field or loaded class {name}.", owner()))
    }

    fn read(&self, object: Option<Object>, field: &Field) -> Result<Operand<'a>> {
        if field.access_flags.is_static() {
            return self.static_field(field);
        }
        let object = object.filter(|&object| self.vm.is_subtype(self.class_of(object), field.class));
        let object = object
            .ok_or_else(|| format!("{} is a field of an object, and there is none here.", field.name))?;
        self.instance_field(object, field)
    }

    fn static_field(&self, field: &Field) -> Result<Operand<'a>> {
        let class = &self.vm[field.class];
        if class.is_initialized() || self.vm.class_report(field.class).is_being_initialized {
            let held = Held::Value(self.vm.load_value(field.offset, field.basic_type));
            return operand(held, field.basic_type, Some(field.descriptor.as_str()))
                .ok_or_else(|| not_kept(&field.name));
        }
        // Using a constant does not initialize its class.
        let file = class.class_file();
        let index = field.declaration.and_then(|field| file.constant_value(&field));
        let value: Value = match index.map(|index| file.constant_pool.get(index)) {
            Some(Constant::Integer(value)) => value.into(),
            Some(Constant::Long(value)) => value.into(),
            Some(Constant::Float(value)) => value.into(),
            Some(Constant::Double(value)) => value.into(),
            _ => {
                return Err(format!(
                    "{} has no value yet: {} is not initialized.",
                    field.name,
                    class.java_name()
                ));
            }
        };
        Ok(Operand::Primitive((field.basic_type, value)))
    }

    fn search(&self, sought: Sought, name: &str) -> Option<ClassId> {
        let from = self.holder();
        let class_count = self.vm.loaded_class_count() + self.vm.unloaded_class_count();
        let mut searches = self.searches.0.borrow_mut();
        searches.retain(|search| search.class_count == class_count);
        let is_same =
            |search: &&Search| search.from == from && search.sought == sought && search.name == name;
        if let Some(search) = searches.iter().find(is_same) {
            return search.found;
        }
        let ranked = self.vm.loaded_classes().filter(|&class| is_sought(self.vm, class, sought, name));
        let ranked = ranked.filter_map(|class| Some((distance(self.vm, from, class, sought)?, class)));
        let found = ranked.min_by_key(|&(distance, _)| distance).map(|(_, class)| class);
        searches.push(Search { from, sought, name: name.into(), found, class_count });
        found
    }
}

/// Nothing has verified the table of locals, so it is believed only as far as the value agrees.
fn local_type(held: Held, declared: &str) -> BasicType {
    match held {
        Held::Value(Value::Int(_)) if matches!(declared, "Z" | "B" | "C" | "S") => BasicType::of(declared),
        Held::Value(Value::Int(_)) => BasicType::Int,
        Held::Value(Value::Long(_)) => BasicType::Long,
        Held::Value(Value::Float(_)) => BasicType::Float,
        Held::Value(Value::Double(_)) => BasicType::Double,
        _ => BasicType::Reference,
    }
}

/// Static or not, and perhaps inherited.
pub fn find_field<'a>(vm: &'a Vm, class: ClassId, name: &str) -> Option<&'a Field> {
    let own = |class: ClassId| vm[class].fields().map(|field| &vm[field]).find(|field| field.name == name);
    let inherited = || vm.class_report(class).interfaces.iter().copied().find_map(own);
    vm.superclasses(class).find_map(own).or_else(inherited)
}

/// The field in which a local or anonymous class keeps a local of the method around it.
fn capture<'a>(vm: &'a Vm, class: ClassId, name: &str) -> Option<&'a Field> {
    vm[class].fields().map(|field| &vm[field]).find(|field| field.name.strip_prefix("val$") == Some(name))
}

fn is_sought(vm: &Vm, id: ClassId, sought: Sought, name: &str) -> bool {
    let class = &vm[id];
    let last_part = || class.name.as_str().rsplit(['/', '$']).next().unwrap_or_default();
    match sought {
        _ if class.file.is_none() || class.is_hidden => false,
        Sought::FullName => class.name == name,
        // The name of a local class starts with a number.
        Sought::SimpleName => last_part().trim_start_matches(|digit: char| digit.is_ascii_digit()) == name,
        Sought::EnumConstant => {
            let mut fields = class.fields().map(|field| &vm[field]);
            class.access_flags.is_enum()
                && fields.any(|field| field.access_flags.is_enum() && field.name == name)
        }
    }
}

/// The least is the one that the source most likely means. `None` if it cannot mean this one.
fn distance(vm: &Vm, from: ClassId, id: ClassId, sought: Sought) -> Option<u8> {
    let class = &vm[id];
    let is_nested = class.name.contains('$');
    if class.loader == vm[from].loader && class.module == vm[from].module {
        let outermost = |class: ClassId| vm[class].name.as_str().split('$').next();
        let is_neighbour = class.package == vm[from].package && !is_nested;
        return Some(if outermost(id) == outermost(from) { 0 } else { 2 - u8::from(is_neighbour) });
    }
    let is_exported = class.access_flags.is_public() && class.name.starts_with("java/") && !is_nested;
    match sought {
        Sought::FullName => vm.is_library_class(id).then_some(3),
        Sought::SimpleName => is_exported.then_some(if class.package == "java/lang" { 3 } else { 4 }),
        Sought::EnumConstant => None,
    }
}
