//! Rewrites one function, an operator at a time.

use super::body::BodyWriter;
use super::counting::Counting;
use super::{Metering, nan};
use crate::model::error::Result;
use crate::sandbox::cost::CodePrices;
use crate::sandbox::shape::Shape;
use wasmparser::{BinaryReader, FunctionBody, Operator};

/// With `until`, it stops at the operator that gave rise to that byte of the new body.
pub(super) fn rewrite<'a>(
    wasm: &'a [u8],
    shape: &'a Shape,
    metering: Metering,
    function: u32,
    own_hints: &[wasmparser::BranchHint],
    until: Option<usize>,
) -> Result<BodyWriter<'a>> {
    let own = shape.own_function(function).expect("an import has no body");
    let body = FunctionBody::new(BinaryReader::new(&wasm[own.body.clone()], own.body.start));
    let mut writer = BodyWriter::begin(wasm, shape, metering, function, &body)?;
    let code_prices = metering.cost_model.prices().code;
    let mut counting = None;
    match (code_prices, own.stands_for) {
        (CodePrices::ByWork(prices), Some(work)) => writer.count_stand_in(prices, work),
        (CodePrices::ByWork(prices), None) => {
            let declared: u32 = body.get_locals_reader()?.into_iter().flatten().map(|(count, _)| count).sum();
            writer.start_counting(counting.insert(Counting::new(prices, wasm, &body, own.locals - declared)?));
        }
        (CodePrices::ByOperator { .. }, _) => {}
    }
    let mut operators = body.get_operators_reader()?;
    let unseen = nan::unseen(&body)?;
    let mut follows_constant = false;
    let mut own_hints = own_hints.iter().peekable();
    while !operators.eof() && until.is_none_or(|until| writer.code.len() <= until) {
        let (operator, offset) = operators.read_with_offset()?;
        writer.last_offset = offset;
        if let CodePrices::ByOperator { operator: price, .. } = code_prices {
            (0..price(&operator, follows_constant)).for_each(|_| _ = writer.emit().nop());
        }
        follows_constant = matches!(operator, Operator::I32Const { .. } | Operator::I64Const { .. });
        let float = nan::computed(&operator).filter(|_| !unseen.contains(&offset));
        let is_label = matches!(operator, Operator::Loop { .. } | Operator::End) && !operators.eof();
        let hint = own_hints.next_if(|hint| own.body.start + hint.func_offset as usize == offset);
        writer.own_hint = hint.map(|hint| hint.taken);
        let encoded = &wasm[offset..operators.original_position()];
        match &mut counting {
            Some(counting) => writer.counted(counting, operator, offset, encoded)?,
            None => writer.operator(operator, encoded)?,
        }
        if is_label && writer.catches {
            writer.resume_place();
        }
        float.into_iter().for_each(|kind| writer.make_canonical(kind));
    }
    Ok(writer)
}
