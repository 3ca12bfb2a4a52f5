//! The first stage: from the bytes of a class file to its [`ClassFile`].

mod instructions;
mod pool;

use super::bytecode::{Annotation, Catches, ClassFile, Code, Constant, Element, Handler, Member, Nesting, flag};
use super::symbols::Symbols;
use super::types::class_of;
use pool::{Fault, Pool};
use ristretto_classfile as raw;
use ristretto_classfile::attributes::{AnnotationElement, Attribute};

pub use pool::Naming;

/// An error says what is wrong with the file.
pub fn read_class(bytes: &[u8], naming: Naming, symbols: &mut Symbols) -> Result<ClassFile, String> {
    let file = raw::ClassFile::from_slice(bytes).map_err(|error| error.to_string())?;
    class(&file, &mut Pool::new(&file, naming, symbols)).map_err(|fault| fault.0)
}

fn class(file: &raw::ClassFile<'_>, pool: &mut Pool<'_>) -> Result<ClassFile, Fault> {
    let mut class = ClassFile {
        name: pool.class(file.this_class)?,
        flags: file.access_flags.bits() & !flag::SUPER,
        parent: (file.super_class != 0).then(|| pool.class(file.super_class)).transpose()?,
        interfaces: file.interfaces.iter().map(|&index| pool.class(index)).collect::<Result<_, _>>()?,
        fields: Vec::new(),
        methods: Vec::new(),
        source: None,
        nesting: Nesting::TopLevel,
        annotations: Vec::new(),
    };
    for field in &file.fields {
        let descriptor = pool.field_descriptor(field.descriptor_index)?;
        class.fields.push(member(pool, field.name_index, descriptor, field.access_flags.bits(), &field.attributes)?);
    }
    for method in &file.methods {
        let descriptor = pool.method_descriptor(method.descriptor_index)?;
        let flags = method.access_flags.bits();
        class.methods.push(member(pool, method.name_index, descriptor, flags, &method.attributes)?);
    }
    for attribute in &file.attributes {
        match attribute {
            Attribute::SourceFile { source_file_index, .. } => class.source = Some(pool.text(*source_file_index)?),
            Attribute::RuntimeVisibleAnnotations { annotations: all, .. } => {
                class.annotations = annotations(pool, all)?
            }
            Attribute::InnerClasses { classes, .. } => {
                let Some(own) = classes.iter().find(|inner| inner.class_info_index == file.this_class) else {
                    continue;
                };
                class.flags = own.access_flags.bits();
                class.nesting = match (own.outer_class_info_index, own.name_index) {
                    (_, 0) => Nesting::Anonymous,
                    (0, _) => Nesting::Local,
                    _ => Nesting::Member,
                };
            }
            _ => {}
        }
    }
    Ok(class)
}

fn member(
    pool: &mut Pool<'_>,
    name: u16,
    descriptor: super::symbols::Symbol,
    flags: u16,
    attributes: &[Attribute],
) -> Result<Member, Fault> {
    let mut member = Member { name: pool.name(name)?, descriptor, flags, code: None, value: None, annotations: vec![] };
    for attribute in attributes {
        match attribute {
            Attribute::ConstantValue { constant_value_index, .. } if member.has(flag::STATIC) => {
                member.value = Some(Element::Constant(pool.constant(*constant_value_index)?));
            }
            Attribute::AnnotationDefault { element: default, .. } => member.value = Some(element(pool, default)?),
            Attribute::RuntimeVisibleAnnotations { annotations: all, .. } if pool.keeps_annotations() => {
                member.annotations = annotations(pool, all)?;
            }
            Attribute::Code { code, exception_table, attributes, .. } => {
                let ops = (0..).zip(code).map(|(index, instruction)| instructions::decode(pool, instruction, index));
                let mut code = Code { ops: ops.collect::<Result<_, _>>()?, ..Code::default() };
                for entry in exception_table {
                    let catches = match entry.catch_type {
                        0 => Catches::Everything,
                        class => Catches::Named(pool.class(class)?),
                    };
                    let covers = entry.range_pc.start.into()..entry.range_pc.end.into();
                    code.handlers.push(Handler { covers, target: entry.handler_pc.into(), catches });
                }
                for attribute in attributes {
                    if let Attribute::LineNumberTable { line_numbers, .. } = attribute {
                        code.lines.extend(line_numbers.iter().map(|line| (line.start_pc.into(), line.line_number)));
                    }
                }
                code.lines.sort_by_key(|(start, _)| *start);
                member.code = Some(code);
            }
            _ => {}
        }
    }
    Ok(member)
}

fn annotations(pool: &mut Pool<'_>, all: &[raw::attributes::Annotation]) -> Result<Vec<Annotation>, Fault> {
    all.iter().map(|one| annotation(pool, one)).collect()
}

fn annotation(pool: &mut Pool<'_>, annotation: &raw::attributes::Annotation) -> Result<Annotation, Fault> {
    let descriptor = pool.field_descriptor(annotation.type_index)?;
    let pairs = annotation.elements.iter().map(|pair| Ok((pool.name(pair.name_index)?, element(pool, &pair.value)?)));
    Ok(Annotation { descriptor, elements: pairs.collect::<Result<_, Fault>>()? })
}

fn element(pool: &mut Pool<'_>, value: &AnnotationElement) -> Result<Element, Fault> {
    use AnnotationElement::*;
    Ok(match value {
        Byte { const_value_index }
        | Char { const_value_index }
        | Double { const_value_index }
        | Float { const_value_index }
        | Int { const_value_index }
        | Long { const_value_index }
        | Short { const_value_index }
        | Boolean { const_value_index } => Element::Constant(pool.constant(*const_value_index)?),
        String { const_value_index } => Element::Constant(Constant::Text(pool.text(*const_value_index)?)),
        Enum { type_name_index, const_name_index } => {
            Element::Enum { descriptor: pool.field_descriptor(*type_name_index)?, name: pool.name(*const_name_index)? }
        }
        Class { class_info_index } => {
            let descriptor = pool.name(*class_info_index)?;
            let descriptor = pool.symbols.shared(descriptor);
            Element::Constant(Constant::Class(pool.symbols.intern(class_of(&descriptor))))
        }
        Annotation { annotation: inner } => Element::Annotation(annotation(pool, inner)?),
        Array { values } => Element::Array(values.iter().map(|it| element(pool, it)).collect::<Result<_, _>>()?),
    })
}

#[cfg(test)]
mod tests {
    use super::super::bytecode::Op;
    use super::super::types::Kind;
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    /// `class A { static int f() { return 42; } }`, without a constructor.
    fn small_class() -> Vec<u8> {
        let text = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
        let pool =
            [text("A"), vec![7, 0, 1], text("java/lang/Object"), vec![7, 0, 3], text("f"), text("()I"), text("Code")];
        let header = [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 69, 0, 8];
        let class = [0, 0x20, 0, 2, 0, 4, 0, 0, 0, 0, 0, 1];
        let method = [0, 8, 0, 5, 0, 6, 0, 1];
        let code = [0, 7, 0, 0, 0, 15, 0, 1, 0, 0, 0, 0, 0, 3, 0x10, 42, 0xac, 0, 0, 0, 0];
        [&header[..], &pool.concat(), &class, &method, &code, &[0, 0]].concat()
    }

    #[test]
    fn a_class_gives_its_operations_and_a_part_of_one_is_refused() {
        let bytes = small_class();
        let mut symbols = Symbols::default();
        let class = read_class(&bytes, Naming::Program, &mut symbols).unwrap();
        assert_eq!(&symbols[class.name], "A");
        let ops = &class.methods[0].code.as_ref().unwrap().ops;
        assert_eq!(*ops, [Op::Push(Constant::Bits(Kind::Int, 42)), Op::Return(Some(Kind::Int))]);
        assert!((0..bytes.len()).all(|end| read_class(&bytes[..end], Naming::Program, &mut symbols).is_err()));
    }

    proptest! {
        #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_changed_class_is_read_or_refused_with_a_cause(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
            let mut bytes = small_class();
            changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
            let refusal = read_class(&bytes, Naming::Program, &mut Symbols::default()).err();
            prop_assert!(refusal.is_none_or(|cause| !cause.is_empty()));
        }
    }
}
