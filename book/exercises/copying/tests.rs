use std::collections::{BTreeMap, HashMap};

use siphon_classfile::BasicType;
use siphon_core::layout::class::INSTANCE_SIZE;
use siphon_core::{ClassId, FieldId, PlugIns, Ref, Vm};
use siphon_kit::{Check, Exam, expect, require};

use super::given::{Address, CLASS, ELEMENTS, Heap, Layout};
use super::work;

pub fn plug_ins() -> PlugIns {
    PlugIns::default()
}

fn field(vm: &Vm, class: ClassId, name: &str) -> FieldId {
    vm[class].fields().find(|&field| vm[field].name == name).expect("the class has the field")
}

/// An object in the VM's own heap.
struct Real {
    class: ClassId,
    bytes: Vec<u8>,
    /// By offset.
    references: Vec<(u32, Address)>,
}

fn examine(vm: &Vm, address: Address, layouts: &mut HashMap<u32, Layout>) -> Real {
    let class = vm.class_of(Ref::at(address));
    let record: Address = vm.read(address + CLASS);
    let layout = layouts.entry(record).or_insert_with(|| match vm[class].component() {
        Some(component) => {
            let element = vm[component].basic_type();
            Layout::Array { element_size: element.size(), has_references: element == BasicType::Reference }
        }
        None => {
            let fields = vm.superclasses(class).flat_map(|class| vm[class].fields()).map(|field| &vm[field]);
            let fields = fields
                .filter(|field| !field.access_flags.is_static() && field.basic_type == BasicType::Reference);
            let size = vm.read(record + INSTANCE_SIZE);
            Layout::Instance { size, references: fields.map(|field| field.offset).collect() }
        }
    });
    let (size, offsets) = match *layout {
        Layout::Instance { size, ref references } => (size, references.clone()),
        Layout::Array { element_size, has_references } => {
            let end = ELEMENTS + element_size * vm.array_length(Ref::at(address));
            (end.next_multiple_of(8), (ELEMENTS..end).step_by(4).filter(|_| has_references).collect())
        }
    };
    let references = offsets.into_iter().map(|offset| (offset, vm.read(address + offset))).collect();
    Real { class, bytes: vm.read_bytes(address, size), references }
}

/// The copy for the student, its roots, and the real objects by their address in it.
fn snapshot(exam: &mut Exam, graphs: ClassId) -> (Heap, Vec<Address>, BTreeMap<Address, Real>) {
    let text = exam.new_string("");
    let (string, string_class) = (exam.class_of(text), exam.read(text.address() + CLASS));
    let [roots, garbage] = ["roots", "garbage"]
        .map(|name| exam.get_at::<Ref>(Ref::NULL, exam[field(exam, graphs, name)].offset));
    let roots: Vec<Address> = exam.elements::<Ref>(roots).into_iter().map(Ref::address).collect();
    let (mut objects, mut layouts) = (BTreeMap::new(), HashMap::new());
    let mut pending = [&roots[..], &[garbage.address()]].concat();
    while let Some(address) = pending.pop() {
        if address != 0 && !objects.contains_key(&address) {
            let object = examine(exam, address, &mut layouts);
            pending.extend(object.references.iter().map(|reference| reference.1));
            objects.insert(address, object);
        }
    }
    let mut objects = Vec::from_iter(objects);
    exam.random.shuffle(&mut objects);
    let (mut memory, mut places) = (vec![0; 8 * exam.random.usize(1..100)], BTreeMap::from([(0, 0)]));
    for (address, object) in &objects {
        places.insert(*address, memory.len() as Address);
        memory.extend(&object.bytes);
    }
    let (to_space, string_value) = (memory.len() as Address, exam[field(exam, string, "value")].offset);
    memory.resize(2 * memory.len(), 0);
    let mut heap = Heap { memory, to_space, layouts, string_class, string_value };
    for (address, object) in &mut objects {
        *address = places[address];
        for (offset, target) in &mut object.references {
            *target = places[target];
            heap.write(*address + *offset, *target);
        }
    }
    (heap, roots.iter().map(|root| places[root]).collect(), BTreeMap::from_iter(objects))
}

async fn check(exam: &mut Exam, builder: &str, deduplicates: bool) -> Check {
    exam.perform(builder).await?;
    let graphs = exam.class("Graphs").await;
    let (mut heap, old_roots, objects) = snapshot(exam, graphs);
    let (mut roots, to_space) = (old_roots.clone(), heap.to_space);
    exam.announce(format!("collecting what {builder} made"));
    let end = work::collect(&mut heap, &mut roots, deduplicates);

    // Each step has what leads to an object, its old and new address, and whether it is a string's bytes.
    let from_roots = old_roots.into_iter().zip(roots).enumerate();
    let mut pending: Vec<_> =
        from_roots.map(|(index, (old, new))| ((None, index as u32), old, new, false)).collect();
    let (mut copies, mut originals, mut texts, mut used) =
        (BTreeMap::new(), BTreeMap::new(), HashMap::new(), 0);
    while let Some(((holder, offset), old, new, is_text)) = pending.pop() {
        let place = || match holder {
            Some(class) => {
                format!("the reference at offset {offset} in a {}", exam[class as ClassId].java_name())
            }
            None => format!("root {offset}"),
        };
        if old == 0 {
            expect!(new, 0, "{}", place());
            continue;
        }
        // Of the arrays with the same text, any one may stand for all.
        let old = if is_text { *texts.entry(&objects[&old].bytes[8..]).or_insert(old) } else { old };
        let (object, size) = (&objects[&old], objects[&old].bytes.len() as u32);
        let name = || exam[object.class].java_name();
        let is_inside = new >= to_space && new.saturating_add(size) <= end.min(heap.memory.len() as u32);
        require!(is_inside, "{} is {new}, but the copies are at {to_space}..{end}", place());
        if let Some(earlier) = copies.insert(old, new) {
            require!(earlier == new, "{} leads to a second copy of a {}", place(), name());
            continue;
        }
        require!(originals.insert(new, old).is_none(), "{} leads to the copy of another {}", place(), name());
        used += size;
        let mut actual = heap.bytes(new, size).to_vec();
        for &(offset, target) in &object.references {
            let is_text = deduplicates && exam[object.class].name == "java/lang/String";
            pending.push(((Some(object.class), offset), target, heap.read(new + offset), is_text));
            actual[offset as usize..][..4].copy_from_slice(&object.bytes[offset as usize..][..4]);
        }
        expect!(actual, object.bytes, "the bytes of the {} that {} leads to", name(), place());
    }
    expect!(end - to_space, used, "the bytes in use after collecting what {builder} made");
    Ok(())
}

pub async fn trees(exam: &mut Exam) -> Check {
    check(exam, "Graphs.trees", false).await
}

pub async fn sharing(exam: &mut Exam) -> Check {
    check(exam, "Graphs.sharing", false).await
}

pub async fn long_list(exam: &mut Exam) -> Check {
    check(exam, "Graphs.longList", false).await
}

pub async fn deduplication(exam: &mut Exam) -> Check {
    check(exam, "Graphs.deduplication", true).await
}
