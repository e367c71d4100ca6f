//! Calling Java from a task, and what takes that: constructing objects and exceptions, and boxing.

use siphon_classfile::BasicType;
use siphon_jit::{ClassId, MethodId, well_known};

use crate::classes::BOXES;
use crate::lending::{Cx, Pending};
use crate::values::{Handle, Ref, Result, Rooted, Throw, Thrown, Value};
use crate::{Vm, arguments};

impl Cx {
    /// Calls exactly this method. If it is static, its class is initialized first.
    pub fn call(
        &mut self,
        method: MethodId,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Pending<'_, Value> {
        let arguments = self.root_all(arguments);
        Box::pin(self.call_rooted(method, arguments))
    }

    async fn call_rooted(&mut self, method: MethodId, arguments: Vec<Rooted>) -> Result<Value> {
        // While its class is initialized, another version may be unloaded. Any of them leads to the latest.
        let method = self.first_version(method);
        if self[method].access_flags.is_static() {
            let class = self[method].class;
            self.initialize(class).await?;
        }
        self.scheduler.thread_mut().tasks.request = Some((method, arguments));
        self.suspend().await
    }

    /// Calls a static method of the class library.
    pub fn call_static(
        &mut self,
        class: &str,
        name: &str,
        descriptor: &str,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Pending<'_, Value> {
        let class = self.library_class(class);
        let method = self.library_method(class, name, descriptor);
        self.call(method, arguments)
    }

    /// Calls a method that the receiver, which is the first argument, is known to have.
    pub fn call_virtual(
        &mut self,
        name: &str,
        descriptor: &str,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Pending<'_, Value> {
        let arguments: Vec<Value> = arguments.into_iter().collect();
        let method = self.library_method(self.class_of(arguments[0].reference()), name, descriptor);
        self.call(method, arguments)
    }

    /// Makes an instance of a class of the library, with the constructor that has this descriptor.
    pub fn construct(
        &mut self,
        class: &str,
        descriptor: &str,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Pending<'_, Handle> {
        let class = self.library_class(class);
        let constructor = self.library_method(class, &well_known::INIT, descriptor);
        let mut arguments = self.root_all(arguments);
        Box::pin(async move {
            let object = self.instantiate(class).await?;
            let object = self.handle(object);
            arguments.insert(0, Rooted::Reference(object.clone()));
            self.call_rooted(constructor, arguments).await?;
            Ok(object)
        })
    }

    /// What `new` does: initializes the class, and allocates an instance on which no constructor has run.
    pub async fn instantiate(&mut self, class: ClassId) -> Result<Ref> {
        self.initialize(class).await?;
        let object = self.allocate_instance(class)?;
        self.register_finalizer(object).await
    }

    /// Has the library watch a new object, if its class has a `finalize` method. Gives the object back.
    pub fn register_finalizer(&mut self, object: Ref) -> Pending<'_, Ref> {
        let has_finalizer = self[self.class_of(object)].has_finalizer;
        let object = self.handle(object);
        Box::pin(async move {
            if has_finalizer {
                let arguments = arguments![&object];
                self.call_static(
                    &well_known::FINALIZER,
                    &well_known::REGISTER,
                    &well_known::OBJECT_TO_VOID,
                    arguments,
                )
                .await?;
            }
            Ok(object.get())
        })
    }

    fn root_all(&mut self, values: impl IntoIterator<Item = Value>) -> Vec<Rooted> {
        values.into_iter().map(|value| self.root(value)).collect()
    }

    /// Boxes the bits of a primitive as Java code does, with `valueOf`.
    pub async fn value_of(&mut self, basic_type: BasicType, bits: i64) -> Result<Ref> {
        let (_, name) =
            BOXES.into_iter().find(|&(boxed, _)| boxed == basic_type).expect("a primitive has a box");
        let descriptor = format!("({})L{name};", basic_type.descriptor());
        let arguments = [Value::from_bits(Some(basic_type.kind()), bits)];
        Ok(self.call_static(&name, &well_known::VALUE_OF, &descriptor, arguments).await?.reference())
    }

    /// The exception object. If constructing it throws, that exception takes its place.
    pub async fn exception_object(&mut self, mut throw: Throw) -> Handle {
        loop {
            match *throw.0 {
                Thrown::Object(exception) => return exception,
                Thrown::Described { class, message, cause } => {
                    match self.construct_exception(class, message, cause).await {
                        Ok(exception) => return exception,
                        Err(other) => throw = other,
                    }
                }
                Thrown::Retry => panic!("only a native that is not a task can ask to be called again"),
            }
        }
    }

    async fn construct_exception(
        &mut self,
        class: &'static str,
        message: Option<String>,
        cause: Option<Handle>,
    ) -> Result<Handle> {
        let exception = if let Some(message) = message {
            let message = self.new_string(&message);
            self.construct(class, &well_known::STRING_TO_VOID, arguments![message]).await?
        } else {
            self.construct(class, &well_known::VOID_METHOD, []).await?
        };
        if let Some(cause) = cause {
            self.set(exception.get(), &well_known::CAUSE, cause.get());
        }
        Ok(exception)
    }
}

impl Vm {
    /// Whether the exception is an instance of the named boot class.
    pub fn is_thrown(&mut self, throw: &Throw, class: &str) -> bool {
        let actual = match &*throw.0 {
            Thrown::Object(exception) => self.class_of(exception.get()),
            Thrown::Described { class, .. } => self.library_class(class),
            Thrown::Retry => return false,
        };
        let class = self.library_class(class);
        self.is_subtype(actual, class)
    }
}
