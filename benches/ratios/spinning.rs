//! Every operator and host call in an endless loop of its own: how long does each hold a core, for its virtual time?

use crate::support::*;
use criterion::Criterion;
use fuelgauge::{RunOptions, Sandbox, Status, TimeLimit};
use std::time::Duration;
use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, ExportKind, ExportSection, Function, FunctionSection, GlobalSection, GlobalType,
    MemorySection, MemoryType, Module, TypeSection, ValType,
};
use wasmparser::{BinaryReader, OperatorsReader, Validator, WasmFeatures};

const VIRTUAL_TIME: Duration = Duration::from_millis(40);
/// Copies of the operator in one pass, so that the loop's own price does not hide it.
const COPIES: u32 = 8;
const TYPES: [ValType; 5] = [ValType::I32, ValType::I64, ValType::F32, ValType::F64, ValType::V128];

/// The operators that need a label, a function, a table or a segment, and the empty loop.
const OTHER_OPERATORS: [&str; 27] = [
    "",
    "(block (br 0))",
    "(block (br_if 0 (global.get $zero)))",
    "(if (global.get $zero) (then) (else))",
    "(block (block (br_table 0 1 0 1 (global.get $zero))))",
    "(call $empty)",
    "(call $tail)",
    "(call_indirect (global.get $zero))",
    "(call $indirect_tail)",
    "(block (try_table (catch $oops 0) (throw $oops)))",
    "(block (try_table (catch $oops 0) (throw_ref (block (result exnref) (try_table (catch_all_ref 0) (throw $oops)) (unreachable)))))",
    "(global.set $other (select (global.get $zero) (global.get $other) (global.get $zero)))",
    "(global.set $other (memory.size))",
    "(drop (memory.grow (global.get $zero)))",
    "(drop (memory.grow (i32.const 60000)))",
    "(memory.fill (i32.const 0) (i32.const 0) (global.get $zero))",
    "(memory.fill (i32.const 0) (i32.const 0) (i32.const 65536))",
    "(memory.copy (i32.const 64) (i32.const 0) (global.get $zero))",
    "(memory.copy (i32.const 1) (i32.const 0) (i32.const 65535))",
    "(memory.init $bytes (i32.const 0) (i32.const 0) (global.get $zero)) (data.drop $bytes)",
    "(drop (ref.func $empty))",
    "(global.set $other (ref.is_null (table.get (global.get $zero))))",
    "(table.set (global.get $zero) (ref.null func))",
    "(global.set $other (i32.add (table.size) (table.grow (ref.null func) (global.get $zero))))",
    "(table.fill (i32.const 0) (ref.null func) (i32.const 1000))",
    "(table.copy (i32.const 1) (i32.const 0) (i32.const 999))",
    "(table.init $functions (i32.const 0) (i32.const 0) (global.get $zero)) (elem.drop $functions)",
];

pub fn every_operator_and_call(criterion: &mut Criterion) {
    if !is_chosen(criterion, "spinning") {
        return;
    }
    let sandbox = Sandbox::new(&HOME).unwrap();
    let mut options = RunOptions::default();
    options.limits.time = TimeLimit::Time(VIRTUAL_TIME);
    let others = OTHER_OPERATORS.map(|code| (code.to_owned(), text_loop("", code)));
    let mut ratios = Vec::new();
    for (name, module) in computing_loops().into_iter().chain(others).chain(calling_loops()) {
        let program = sandbox.load(module).unwrap();
        let reports = [(); 2].map(|()| program.run(&options).unwrap().report);
        // Some calls end the program, as for a pointer that is not aligned.
        if reports[0].status != Status::TimeLimit {
            continue;
        }
        let real_ns = reports.iter().map(|report| report.host.unwrap().wall_ns).min().unwrap();
        ratios.push((Duration::from_nanos(real_ns).div_duration_f64(VIRTUAL_TIME), name));
    }
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (ratio, name) in &ratios {
        println!("ratio: real over virtual time, {name}: {ratio:.2}");
    }
    let median = ratios[ratios.len() / 2].0;
    println!(
        "ratio: the worst of {} loops: {:.2} (target: at most 3); the median: {median:.2}",
        ratios.len(),
        ratios[ratios.len() - 1].0
    );
}

fn text_loop(imports: &str, code: &str) -> Vec<u8> {
    let body = code.repeat(COPIES as usize);
    let text = format!(
        r#"(module {imports} (memory 1) (data $bytes "ab") (tag $oops)
            (table 1000 funcref) (elem (i32.const 0) $empty) (elem $functions func $empty)
            (global $zero (mut i32) (i32.const 0)) (global $other (mut i32) (i32.const 0))
            (func $empty) (func $tail (return_call $empty)) (func $indirect_tail (return_call_indirect (i32.const 0)))
            (func (export "_start") (loop {body} (br 0))))"#
    );
    text.into_bytes()
}

/// Each function of WASI, on standard input, standard output and the folder, with its other arguments all 0 or all 8.
fn calling_loops() -> Vec<(String, Vec<u8>)> {
    let engine = wasmtime::Engine::default();
    let mut linker = wasmtime::Linker::new(&engine);
    wasmtime_wasi::p1::add_to_linker_sync(&mut linker, |system| system).unwrap();
    let mut store = wasmtime::Store::new(&engine, wasmtime_wasi::WasiCtx::builder().build_p1());
    let functions: Vec<_> =
        linker.iter(&mut store).map(|(module, name, item)| (module, name, item.into_func())).collect();
    let mut loops = Vec::new();
    for (module, name, function) in functions {
        let signature = function.unwrap().ty(&store);
        let parameters: String = signature.params().map(|kind| format!("(param {kind})")).collect();
        let import = format!(r#"(import "{module}" "{name}" (func $call {parameters} (result i32)))"#);
        let argument_lists = [0, 1, 3].into_iter().flat_map(|first| [(first, 0), (first, 8)]);
        for (first, rest) in argument_lists.filter(|_| signature.results().len() == 1) {
            let values = [first].into_iter().chain(std::iter::repeat(rest));
            let arguments: String =
                signature.params().zip(values).map(|(kind, value)| format!("({kind}.const {value})")).collect();
            loops.push((
                format!("{name}({first}, {rest}...)"),
                text_loop(&import, &format!("(drop (call $call {arguments}))")),
            ));
        }
    }
    loops
}

/// The operators on numbers, vectors and memory. Their encodings and their types are found by trying all.
fn computing_loops() -> Vec<(String, Vec<u8>)> {
    let plain = (0x28..=0x3e).chain(0x45..=0xc4).map(|opcode| vec![opcode]);
    let conversions_and_wide = (0..8).chain(19..23).map(|opcode| vec![0xfc, opcode]);
    let vectors = (0..=0xff).map(|opcode: u8| if opcode < 0x80 { vec![0xfd, opcode] } else { vec![0xfd, opcode, 1] });
    let mut loops = Vec::new();
    for mut code in plain.chain(conversions_and_wide).chain(vectors) {
        // These zeros are its immediates, if it has any.
        code.extend([0; 16]);
        let mut reader = OperatorsReader::new(BinaryReader::new(&code, 0));
        let Ok(operator) = reader.read() else { continue };
        let name = format!("{operator:?}").split(' ').next().unwrap().to_owned();
        let code = &code[..reader.original_position()];
        let mut signatures = type_lists(4).flat_map(|operands| {
            let results = type_lists(1).chain([vec![1, 1]]);
            results.map(move |results| Computation { code, operands: operands.clone(), results })
        });
        let found = signatures
            .find(|it| Validator::new_with_features(WasmFeatures::all()).validate_all(&it.module(false)).is_ok())
            .expect(&name);
        if !found.results.is_empty() && found.results.first() == found.operands.first() {
            loops.push((format!("{name} in a chain"), found.module(true)));
        }
        loops.push((name, found.module(false)));
    }
    loops
}

/// Every list of at most this many indices into [`TYPES`], the shortest first.
fn type_lists(longest: u32) -> impl Iterator<Item = Vec<u32>> {
    let count = TYPES.len() as u32;
    (0..=longest).flat_map(move |length| {
        (0..count.pow(length)).map(move |number| (0..length).map(|place| number / count.pow(place) % count).collect())
    })
}

/// An operator, with its types as indices into [`TYPES`].
struct Computation<'a> {
    code: &'a [u8],
    operands: Vec<u32>,
    results: Vec<u32>,
}

impl Computation<'_> {
    /// Each copy reads globals of its own and writes others, so that none is optimized away. In a chain, the first
    /// operand is the result before.
    fn module(&self, is_chained: bool) -> Vec<u8> {
        let global =
            |copy: u32, is_written: bool, kind: u32| (2 * copy + u32::from(is_written)) * TYPES.len() as u32 + kind;
        let mut function = Function::new(TYPES.map(|kind| (1, kind)));
        self.operands.iter().for_each(|&kind| _ = function.instructions().global_get(kind).local_set(kind));
        function.instructions().loop_(BlockType::Empty);
        for copy in 0..COPIES {
            for (index, &kind) in self.operands.iter().enumerate() {
                match is_chained {
                    true if index == 0 => function.instructions().local_get(kind),
                    _ => function.instructions().global_get(global(copy, false, kind)),
                };
            }
            function.raw(self.code.iter().copied());
            for &kind in &self.results {
                match is_chained {
                    true => function.instructions().local_set(kind),
                    false => function.instructions().global_set(global(copy, true, kind)),
                };
            }
        }
        // A loop's end checks that nothing is left on the stack, which a plain `br` would not.
        function.instructions().i32_const(1).br_if(0).end();
        self.results.iter().for_each(|&kind| _ = function.instructions().local_get(kind).global_set(kind));
        function.instructions().end();

        let mut globals = GlobalSection::new();
        let values = [
            ConstExpr::i32_const(3),
            ConstExpr::i64_const(3),
            ConstExpr::f32_const(1.5.into()),
            ConstExpr::f64_const(1.5.into()),
            ConstExpr::v128_const(0x3ff8_0000_3fc0_0000_3ff8_0000_3fc0_0000),
        ];
        for (val_type, value) in (0..2 * COPIES).flat_map(|_| TYPES.into_iter().zip(&values)) {
            globals.global(GlobalType { val_type, mutable: true, shared: false }, value);
        }
        let memory = MemoryType { minimum: 1, maximum: None, memory64: false, shared: false, page_size_log2: None };
        let mut types = TypeSection::new();
        types.ty().function([], []);
        let mut module = Module::new();
        module.section(&types).section(FunctionSection::new().function(0)).section(MemorySection::new().memory(memory));
        module.section(&globals).section(ExportSection::new().export("_start", ExportKind::Func, 0));
        module.section(CodeSection::new().function(&function));
        module.finish()
    }
}
