//! Whether a program grows as it should.

use super::class::Class;
use super::report::{Growth, Point, ProgramGrowth};
use crate::sandbox::Status;

/// A run that passes its limit by less than this factor over the expected class's prediction proves nothing.
const ALLOWANCE: f64 = 3.0;

/// How measured growth stands against an expected class. A later one is worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Finding {
    /// Every faster class is ruled out.
    Within,
    /// The sizes cannot tell.
    Undecided,
    /// The class and every slower one are ruled out.
    Faster,
}

impl ProgramGrowth {
    /// Whether time grows no faster than `expected`.
    pub fn time_against(&self, expected: Class) -> Finding {
        self.against(expected, self.time.as_ref(), Status::TimeLimit, |point| point.fuel.0)
    }

    /// Whether space grows no faster than `expected`.
    pub fn space_against(&self, expected: Class) -> Finding {
        let needed = |point: &Point| point.memory.and_then(|it| it.needed_bytes).unwrap_or(point.memory_bytes).0;
        self.against(expected, self.space.as_ref(), Status::MemoryLimit, needed)
    }

    /// A run that hit the limit is in no fit, but still shows that the figure got that far.
    fn against(
        &self,
        expected: Class,
        growth: Option<&Growth>,
        stop: Status,
        figure: impl Fn(&Point) -> u64,
    ) -> Finding {
        let per_unit = |point: &Point| figure(point) as f64 / expected.at(point.size as f64, 2.0).max(1.0);
        let last_good = self.points.iter().rfind(|point| point.status == Status::Ok);
        let jumps = |good: &Point| {
            self.points
                .iter()
                .any(|it| it.status == stop && it.size > good.size && per_unit(it) > ALLOWANCE * per_unit(good))
        };
        match growth.map(|growth| growth.possible.as_slice()) {
            _ if expected == Class::Exponential => Finding::Within,
            _ if last_good.is_some_and(jumps) => Finding::Faster,
            Some([slowest, ..]) if *slowest > expected => Finding::Faster,
            Some([.., fastest]) if *fastest <= expected => Finding::Within,
            _ => Finding::Undecided,
        }
    }
}
