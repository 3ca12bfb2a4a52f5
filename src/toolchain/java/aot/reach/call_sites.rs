//! Turns each `invokedynamic` into a call of a method that does what its bootstrap method would have made.

use super::super::bytecode::{Access, Argument, Arithmetic, CallSite, Condition, Constant, Invocation, MemberName};
use super::super::bytecode::{MethodId, Op, TypeOp};
use super::super::error::Result;
use super::super::types::{Kind, OBJECT_TYPE, Primitive, STRING, STRING_TYPE, Signature, class_of, kind_of};
use super::Reach;
use super::assembler::{Assembler, slots};

const CONCATENATION: &str = "java/lang/StringConcatHelper";
const BUFFER: &str = "java/lang/Concatenation";
const BUILDER: &str = "java/lang/StringBuilder";
/// No parameter reaches this far.
const FIRST_FREE_VARIABLE: u16 = 512;
/// Each piece is kept in a variable, and those have 16 bits to their numbers.
const MAX_PIECES: usize = 10_000;
const PATTERNS: &str = "fuelgauge/runtime/Patterns";
/// What stands for the next argument and for the next constant in the recipe of a string.
const ARGUMENT_MARK: char = '\u{1}';
const CONSTANT_MARK: char = '\u{2}';

impl Reach<'_> {
    pub(super) fn expand_call_site(&mut self, site: &CallSite, user: MethodId) -> Result<Op> {
        let owner = self.world[user].class;
        let [bootstrap, name, descriptor] =
            [site.bootstrap.name, site.name, site.descriptor].map(|symbol| self.world.symbols.shared(symbol));
        let signature = Signature::of(&descriptor);
        let mut code = self.assembler();
        let written = match &*bootstrap {
            "metafactory" | "altMetafactory" => {
                return Ok(self.expand_lambda(site, owner)?.unwrap_or_else(|| self.missing_member(site.bootstrap)));
            }
            "makeConcat" | "makeConcatWithConstants" => concatenation(&mut code, &signature, &site.arguments),
            "bootstrap" => record_method(&mut code, &name, &site.arguments),
            "typeSwitch" | "enumSwitch" => pattern_switch(&mut code, &site.arguments),
            _ => None,
        };
        let member = code.finish(&format!("{name}$dynamic"), &descriptor);
        Ok(match written {
            Some(()) => Op::LinkedInvoke(Invocation::Static, self.add_hidden(owner, member)),
            None => self.missing_member(site.bootstrap),
        })
    }
}

enum Piece<'a> {
    Text(String),
    Variable(&'a str, u16),
    /// A field of the object in the first variable.
    Field(MemberName),
}

fn text_of(code: &Assembler<'_>, argument: &Argument) -> Option<std::sync::Arc<str>> {
    let Argument::Constant(Constant::Text(text)) = argument else { return None };
    Some(code.symbols.shared(*text))
}

fn concatenation(code: &mut Assembler<'_>, signature: &Signature<'_>, arguments: &[Argument]) -> Option<()> {
    let recipe = match arguments.first() {
        Some(recipe) => text_of(code, recipe)?.to_string(),
        None => ARGUMENT_MARK.to_string().repeat(signature.parameters.len()),
    };
    let mut variables = signature.parameters.iter().zip(slots(&signature.parameters, 0));
    let mut constants = arguments.iter().skip(1);
    let mut pieces = Vec::new();
    for character in recipe.chars() {
        match (character, pieces.last_mut()) {
            (ARGUMENT_MARK, _) => pieces.push(variables.next().map(|(kind, slot)| Piece::Variable(kind, slot))?),
            (CONSTANT_MARK, _) => pieces.push(Piece::Text(text_of(code, constants.next()?)?.to_string())),
            (_, Some(Piece::Text(text))) => text.push(character),
            _ => pieces.push(Piece::Text(character.into())),
        }
    }
    (pieces.len() <= MAX_PIECES).then(|| join(code, &pieces))
}

fn join(code: &mut Assembler<'_>, pieces: &[Piece<'_>]) {
    let as_text = [CONCATENATION, "stringOf", &format!("({OBJECT_TYPE}){STRING_TYPE}")];
    // A long string often grows by one piece at a time, and this way copies it only once.
    if let [first, second] = pieces {
        for piece in [first, second] {
            let descriptor = push(code, piece);
            if Primitive::spelled(&descriptor).is_some() {
                code.call([STRING, "valueOf", &format!("({descriptor}){STRING_TYPE}")]);
            }
        }
        code.call([CONCATENATION, "simpleConcat", &format!("({OBJECT_TYPE}{OBJECT_TYPE}){STRING_TYPE}")]);
        return;
    }
    let mut kept = Vec::new();
    for (piece, slot) in pieces.iter().zip((FIRST_FREE_VARIABLE..).step_by(2)) {
        let mut descriptor = push(code, piece);
        if Primitive::spelled(&descriptor).is_none() && descriptor != STRING_TYPE {
            code.call(as_text);
            descriptor = STRING_TYPE.into();
        }
        code.op(Op::Store(kind_of(&descriptor).unwrap_or(Kind::Reference), slot));
        kept.push((descriptor, slot));
    }
    code.call([BUFFER, "begin", &format!("()L{BUILDER};")]);
    for (descriptor, slot) in kept {
        code.load(&descriptor, slot)
            .invoke(Invocation::Virtual, [BUILDER, "append", &format!("({descriptor})L{BUILDER};")]);
    }
    code.call([BUFFER, "finish", &format!("(L{BUILDER};){STRING_TYPE}")]);
}

/// Gives the type that the piece is printed as.
fn push(code: &mut Assembler<'_>, piece: &Piece<'_>) -> String {
    let descriptor = match piece {
        Piece::Text(text) => {
            code.text(text);
            STRING_TYPE
        }
        Piece::Variable(descriptor, slot) => {
            code.load(descriptor, *slot);
            descriptor
        }
        Piece::Field(field) => &code.load(OBJECT_TYPE, 0).op(Op::Field(Access::Get, *field)).symbols[field.descriptor],
    };
    if matches!(descriptor, "B" | "S") { "I" } else { descriptor }.to_owned()
}

/// A record's `toString`, `hashCode` or `equals`.
fn record_method(code: &mut Assembler<'_>, name: &str, arguments: &[Argument]) -> Option<()> {
    let [Argument::Constant(Constant::Class(record)), _, getters @ ..] = arguments else { return None };
    let record = code.symbols.shared(*record);
    let field = |getter: &Argument| if let Argument::Field(field) = getter { Some(*field) } else { None };
    let fields: Vec<_> = getters.iter().map(field).collect::<Option<_>>()?;
    match name {
        "toString" => {
            let simple_name = record.rsplit(['/', '$']).next()?.trim_start_matches(|it: char| it.is_ascii_digit());
            let mut pieces = vec![Piece::Text(format!("{simple_name}["))];
            for (index, field) in fields.into_iter().enumerate() {
                let separator = if index == 0 { "" } else { ", " };
                pieces.extend([Piece::Text(format!("{separator}{}=", &code.symbols[field.name])), Piece::Field(field)]);
            }
            pieces.push(Piece::Text("]".into()));
            (pieces.len() <= MAX_PIECES).then(|| join(code, &pieces))?;
        }
        "hashCode" => {
            code.int(0);
            for field in fields {
                code.int(31).op(Op::Arithmetic(Arithmetic::Multiply, Kind::Int));
                code.load(OBJECT_TYPE, 0).op(Op::Field(Access::Get, field));
                match Primitive::spelled(&code.symbols[field.descriptor]) {
                    Some(it) => code.call([it.wrapper, "hashCode", &format!("({})I", it.descriptor)]),
                    None => code.call(["java/util/Objects", "hashCode", &format!("({OBJECT_TYPE})I")]),
                };
                code.op(Op::Arithmetic(Arithmetic::Add, Kind::Int));
            }
        }
        "equals" => record_equality(code, &record, &fields),
        _ => return None,
    }
    Some(())
}

fn record_equality(code: &mut Assembler<'_>, record: &str, fields: &[MemberName]) {
    code.load(OBJECT_TYPE, 1).typed(TypeOp::InstanceOf, record);
    let mut differences = vec![code.jump_if(Condition::Equal, Kind::Int)];
    for field in fields {
        (0..2).for_each(|slot| _ = code.load(OBJECT_TYPE, slot).op(Op::Field(Access::Get, *field)));
        let condition = match Primitive::spelled(&code.symbols[field.descriptor]) {
            Some(it) => {
                code.call([it.wrapper, "compare", &format!("({0}{0})I", it.descriptor)]);
                Condition::NotEqual
            }
            None => {
                code.call(["java/util/Objects", "equals", &format!("({OBJECT_TYPE}{OBJECT_TYPE})Z")]);
                Condition::Equal
            }
        };
        differences.push(code.jump_if(condition, Kind::Int));
    }
    code.int(1).op(Op::Return(Some(Kind::Int)));
    differences.into_iter().for_each(|jump| _ = code.land(jump));
    code.int(0);
}

/// Gives the index of the first label that matches, from the one that the second argument names. Null gives -1.
fn pattern_switch(code: &mut Assembler<'_>, labels: &[Argument]) -> Option<()> {
    let is_there = code.load(OBJECT_TYPE, 0).jump_if(Condition::NotEqual, Kind::Reference);
    code.int(-1).op(Op::Return(Some(Kind::Int))).land(is_there);
    let is_named = [PATTERNS, "isNamed", &format!("({OBJECT_TYPE}{STRING_TYPE})Z")];
    for (index, label) in (0..).zip(labels) {
        code.load("I", 1).int(index).op(Op::Arithmetic(Arithmetic::Subtract, Kind::Int));
        let mut misses = vec![code.jump_if(Condition::Greater, Kind::Int)];
        code.load(OBJECT_TYPE, 0);
        match label {
            Argument::Constant(Constant::Class(class)) => {
                let class = code.symbols.shared(*class);
                code.typed(TypeOp::InstanceOf, Primitive::named(&class).map_or(class_of(&class), |it| it.wrapper))
            }
            Argument::Constant(text @ Constant::Text(_)) => code.op(Op::Push(*text)).call(is_named),
            Argument::Constant(number @ Constant::Bits(Kind::Int, _)) => {
                code.op(Op::Push(*number)).call([PATTERNS, "hasValue", &format!("({OBJECT_TYPE}I)Z")])
            }
            // A constant of an enum is described by its class's name and its own.
            Argument::Computed(parts) => {
                let [_, Argument::Computed(class), name] = &parts[..] else { return None };
                let class = text_of(code, class.get(1)?)?.replace('.', "/");
                let name = text_of(code, name)?;
                misses.push(code.typed(TypeOp::InstanceOf, &class).jump_if(Condition::Equal, Kind::Int));
                code.load(OBJECT_TYPE, 0).text(&name).call(is_named)
            }
            _ => return None,
        };
        misses.push(code.jump_if(Condition::Equal, Kind::Int));
        code.int(index).op(Op::Return(Some(Kind::Int)));
        misses.into_iter().for_each(|jump| _ = code.land(jump));
    }
    code.int(labels.len() as i32);
    Some(())
}
