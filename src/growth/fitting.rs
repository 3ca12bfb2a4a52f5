//! From a program's points to the growth of its time and of its space.

use super::choice::Choice;
use super::class::Class;
use super::report::{Growth, Point};
use super::series::{Curve, Grain, Series};
use crate::sandbox::{AppliedLimits, CostModel, MemoryUse, Status};

/// Reading the input can cost more than sorting it. In memory, the leading term is seldom a small part.
pub(super) const FUEL: Grain = Grain { step: 15.0, relative: 0.0005, substantial: 0.3, may_hide: false };
const CALL_STACK: Grain = Grain { step: 8.0, relative: 0.005, substantial: 0.9, may_hide: true };
const LINEAR_STACK: Grain = Grain { step: 512.0, ..CALL_STACK };
const HEAP: Grain = Grain { step: 20.0 * 1024.0, may_hide: false, ..CALL_STACK };
/// A container that doubles is up to half empty. Only sizes that double too find it equally full each time.
const HEAP_OUT_OF_STEP: Grain = Grain { relative: 0.06, ..HEAP };
const FILLED: Grain = Grain { step: 32.0, ..HEAP_OUT_OF_STEP };
const PAGE: u64 = 1 << 16;
const FURTHEST: u64 = 1_000_000_000_000_000_000;

/// A growth, with the curve that predicts it.
pub(super) type Fitted = (Growth, Curve);

/// Time and space, if three points or more ended well.
pub(super) fn fit(points: &[Point], limits: &AppliedLimits, model: CostModel) -> Option<(Fitted, Fitted)> {
    let good: Vec<_> = points.iter().filter(|point| point.status == Status::Ok).collect();
    if good.len() < 3 {
        return None;
    }
    let column = |figure: &dyn Fn(&Point, MemoryUse) -> u64| {
        good.iter().map(|point| Some(figure(point, point.memory?) as f64)).collect::<Option<Vec<_>>>()
    };
    let sizes = column(&|point, _| point.size)?;
    let series = |grain, figure: &dyn Fn(&Point, MemoryUse) -> u64| Some(Series::new(&sizes, &column(figure)?, grain));
    let doubles =
        good.windows(2).all(|pair| pair[1].size % pair[0].size == 0 && (pair[1].size / pair[0].size).is_power_of_two());
    let heap_grain = if doubles { HEAP } else { HEAP_OUT_OF_STEP };

    // Each part of memory grows in steps of its own, and would hide under those of a coarser one.
    let linear_stack = |it: MemoryUse| it.linear_peak_bytes.0 - it.static_bytes.0 - it.heap_bytes.0;
    let heap = Choice::of(&series(heap_grain, &|_, it| it.static_bytes.0 + it.heap_bytes.0)?)?;
    let calls = Choice::of(&series(CALL_STACK, &|_, it| it.stack_bytes.0 - linear_stack(it))?)?;
    // An interpreter's snapshot has room to spare. That hides the first growth of the heap, and the rest looks steeper.
    let live = |it: MemoryUse| it.live_peak_bytes.map_or(0, |bytes| bytes.0);
    let has_spare_room = good.iter().filter_map(|point| point.memory).any(|it| live(it) > it.heap_bytes.0 + PAGE);
    let data = if has_spare_room { Choice::of(&series(HEAP_OUT_OF_STEP, &|_, it| live(it))?)? } else { heap.clone() };
    let space = data.plus(calls).plus(Choice::of(&series(LINEAR_STACK, &|_, it| linear_stack(it))?)?);
    let space = match hidden_growth(&series(FILLED, &|point, _| point.filled_bytes.0)?) {
        Some(class) => space.allowing(class),
        None => space,
    };

    // Each step of the heap costs fuel. That is known exactly, and grows as the heap does.
    // A stall makes a step dearer by a bounded factor, which bends the curve where the data outgrows a cache. So the
    // class is that of the fuel without stalls, and the predictions are for the whole.
    let work = series(FUEL, &|point, it| {
        let stalled = point.stalls.unwrap_or_default().fuel();
        point.fuel.0.saturating_sub(model.growing(it.heap_bytes).0 + stalled.0)
    })?;
    let traffic = column(&|point, _| point.input_bytes.0 + point.output_bytes.0)?;
    let mut time = Choice::of(&work.with_traffic(&traffic))?;
    if heap.possible.0 > time.best
        && good.iter().any(|it| it.memory.is_some_and(|it| model.growing(it.heap_bytes).0 > 0))
    {
        time = time.plus(heap);
    }

    let heap_moves =
        good.windows(2).any(|pair| pair[0].memory.map(|it| it.heap_bytes) != pair[1].memory.map(|it| it.heap_bytes));
    let heap_step = if heap_moves { model.growing(crate::Bytes(PAGE)).0 as f64 / 3.0 } else { 0.0 };
    let fuel = series(Grain { step: FUEL.step + heap_step, relative: 0.01, ..FUEL }, &|point, _| point.fuel.0)?;
    let memory = series(if heap_moves { heap_grain } else { CALL_STACK }, &|point, _| point.memory_bytes.0)?;
    let first_past =
        |status| points.iter().find(|point| point.status == status && point.size as f64 > sizes[sizes.len() - 1]);
    Some((
        describe(time, &fuel, limits.fuel.0, first_past(Status::TimeLimit))?,
        describe(space, &memory, limits.memory_bytes.0, first_past(Status::MemoryLimit))?,
    ))
}

/// Data can grow inside the heap's last page, or a fixed array, and leave the peak where it is.
fn hidden_growth(filled: &Series) -> Option<Class> {
    let [.., before, last] = filled.values[..] else { return None };
    // A buffer of input stops filling.
    Choice::of(filled).filter(|_| last - before > FILLED.step).map(|choice| choice.best)
}

fn describe(choice: Choice, whole: &Series, limit: u64, first_past: Option<&Point>) -> Option<Fitted> {
    let Choice { best, runner_up, possible } = choice;
    let curve = whole.nearest(best, 0.05).or_else(|| whole.nearest(Class::Cubic, 0.05))?;
    let to_hundredths = |value: f64| (value * 100.0).round() / 100.0;
    let known_to_fit = whole.ends().1 as u64;
    let predicted =
        last_where(known_to_fit, |n| curve.at(n) <= limit as f64).map(|size| rounded(size).max(known_to_fit));
    let growth = Growth {
        best_fit: best,
        runner_up,
        confident: possible.0 == possible.1,
        possible: Class::ALL.into_iter().filter(|class| (possible.0..=possible.1).contains(class)).collect(),
        exponent: (best != Class::Exponential)
            .then(|| if best == Class::Constant { 0.0 } else { to_hundredths(whole.exponent().0) }),
        base: (curve.class == Class::Exponential).then(|| to_hundredths(curve.base)),
        largest_size: predicted.into_iter().chain(first_past.map(|point| point.size - 1)).min(),
    };
    Some((growth, curve))
}

/// The last size from `from` up at which `holds` is true, or `None` if that is past any size.
pub(super) fn last_where(from: u64, holds: impl Fn(f64) -> bool) -> Option<u64> {
    let mut low = from;
    let mut high = FURTHEST;
    if holds(high as f64) {
        return None;
    }
    while low + 1 < high {
        let middle = low.midpoint(high);
        *(if holds(middle as f64) { &mut low } else { &mut high }) = middle;
    }
    Some(low)
}

/// Down to three digits, since a prediction has no more.
pub(super) fn rounded(size: u64) -> u64 {
    size - size % 10u64.pow(size.max(1).ilog10().saturating_sub(2))
}
