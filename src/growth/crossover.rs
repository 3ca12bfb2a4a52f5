//! Where one program overtakes another.

use super::fitting::{last_where, rounded};
use super::report::{Crossover, ProgramGrowth};
use super::series::Curve;
use crate::sandbox::Status;

/// `curves` are those of the two programs' time, where they have one.
pub(super) fn between(programs: [&ProgramGrowth; 2], curves: [Option<Curve>; 2]) -> Option<Crossover> {
    let pairs = programs[0].points.iter().zip(&programs[1].points);
    let pairs = pairs.filter(|(a, b)| a.status == Status::Ok && b.status == Status::Ok && a.fuel != b.fuel);
    // Above zero where the second program is the faster.
    let leads: Vec<_> =
        pairs.map(|(a, b)| (a.size as f64, libm::log(a.fuel.0.max(1) as f64 / b.fuel.0.max(1) as f64))).collect();
    let &(last_size, last_lead) = leads.last()?;
    let winner = usize::from(last_lead > 0.0);
    let crossover = |size: u64, above: usize, predicted| {
        let [faster_below, faster_above] = [1 - above, above].map(|index| programs[index].name.clone());
        Crossover { size: rounded(size), faster_below, faster_above, predicted }
    };
    if let [Some(ahead), Some(behind)] = [curves[winner], curves[1 - winner]]
        && ahead.class > behind.class
        && let Some(size) = last_where(last_size as u64, |n| ahead.at(n) <= behind.at(n))
    {
        return Some(crossover(size, 1 - winner, true));
    }
    let change = leads.windows(2).rfind(|pair| (pair[0].1 > 0.0) != (pair[1].1 > 0.0))?;
    let [(below, lead_below), (above, lead_above)] = [change[0], change[1]];
    let size = below * libm::pow(above / below, lead_below / (lead_below - lead_above));
    Some(crossover(size.round() as u64, winner, false))
}
