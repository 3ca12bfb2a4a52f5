//! Where a run's fuel went, and when its memory grew.

use crate::model::units::{Bytes, Fuel};
use crate::render::plot::{self, LinePanel};
use crate::render::table::{Cell, Table};
use std::collections::{BTreeMap, BTreeSet};

/// A run's fuel by stack of calls. The parts add up to the run's fuel exactly.
///
/// A recursive call is counted where its function first stands on the stack. A function that the compiler inlined
/// is a part of its caller.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    nodes: Vec<Node>,
    timeline: Vec<Moment>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub caller: Option<usize>,
    pub name: String,
    pub fuel: u64,
}

/// The fuel of one function, over all its calls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionFuel {
    /// Demangled. A call to the host is in square brackets.
    pub name: String,
    /// Spent in its own code.
    pub own: Fuel,
    /// With all that it called.
    pub total: Fuel,
}

/// The high-water marks of memory at one point of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moment {
    /// Used so far.
    pub fuel: Fuel,
    /// `fuel` as virtual time.
    pub time_ns: u64,
    /// Static data, heap and stack together.
    pub memory_bytes: Bytes,
    /// What linear memory has grown by.
    pub heap_bytes: Bytes,
    /// The deepest stack so far.
    pub stack_bytes: Bytes,
}

impl Profile {
    pub(super) fn new(nodes: Vec<Node>, timeline: Vec<Moment>) -> Self {
        Profile { nodes, timeline }
    }

    /// Each stack that used fuel, from its innermost function out.
    fn stacks(&self) -> impl Iterator<Item = (Vec<&str>, u64)> {
        self.nodes.iter().filter(|node| node.fuel > 0).map(|node| {
            let frames = std::iter::successors(Some(node), |node| Some(&self.nodes[node.caller?]));
            (frames.map(|frame| frame.name.as_str()).collect(), node.fuel)
        })
    }

    /// The costliest first, by their own fuel.
    pub fn functions(&self) -> Vec<FunctionFuel> {
        let mut sums = BTreeMap::<&str, (u64, u64)>::new();
        for (frames, fuel) in self.stacks() {
            sums.entry(frames[0]).or_default().0 += fuel;
            BTreeSet::from_iter(frames).into_iter().for_each(|name| sums.entry(name).or_default().1 += fuel);
        }
        let function =
            |(name, (own, total)): (&str, _)| FunctionFuel { name: name.into(), own: Fuel(own), total: Fuel(total) };
        let mut functions: Vec<_> = sums.into_iter().map(function).collect();
        functions.sort_by_key(|function| std::cmp::Reverse(function.own));
        functions
    }

    /// The `rows` costliest functions for a terminal, and the rest in one more row.
    pub fn table(&self, rows: usize) -> String {
        const NAME_WIDTH: usize = 72;
        let functions = self.functions();
        let mut table = Table::new(["own fuel", "own", "with callees", "function"]);
        let sum = |functions: &[FunctionFuel]| Fuel(functions.iter().map(|function| function.own.0).sum());
        let whole = sum(&functions).0 as f64;
        let share = |fuel: Fuel| format!("{:.1}%", 100.0 * fuel.0 as f64 / whole);
        let mut push = |own: Fuel, total: Option<Fuel>, name: String| {
            let figures = [Some(own.to_string()), Some(share(own)), total.map(share)].map(Cell::figure);
            table.push(figures.into_iter().chain([Cell::Text(name)]));
        };
        let (shown, rest) = functions.split_at(rows.min(functions.len()));
        for FunctionFuel { name, own, total } in shown {
            let cut = if name.chars().count() > NAME_WIDTH { "..." } else { "" };
            push(*own, Some(*total), name.chars().take(NAME_WIDTH).chain(cut.chars()).collect());
        }
        if !rest.is_empty() {
            push(sum(rest), None, format!("{} more", rest.len()));
        }
        table.text()
    }

    /// A line such as `main;solve 1234` for each stack, as flame graph tools and speedscope read them.
    pub fn folded(&self) -> String {
        let mut sums = BTreeMap::<String, u64>::new();
        for (frames, fuel) in self.stacks() {
            let frames: Vec<_> = frames.iter().rev().map(|name| name.replace(';', ",")).collect();
            *sums.entry(frames.join(";")).or_default() += fuel;
        }
        sums.into_iter().map(|(stack, fuel)| format!("{stack} {fuel}\n")).collect()
    }

    /// An SVG that a browser can zoom and search.
    pub fn flame_graph(&self) -> String {
        plot::flames("Fuel by function", "fuel", &self.folded())
    }

    /// When memory grew, and at last the run's end. Moments within 0.2% of each other in time are merged.
    pub fn timeline(&self) -> &[Moment] {
        &self.timeline
    }

    /// An SVG of memory against virtual time.
    pub fn timeline_plot(&self) -> String {
        let steps = |name: &str, part: fn(&Moment) -> Bytes| {
            let point = |when: &Moment, what| (when.time_ns as f64 / 1e6, part(what).0 as f64 / Bytes::mib(1).0 as f64);
            let corners =
                self.timeline.windows(2).flat_map(|pair| [&pair[0], &pair[1]].map(|when| point(when, &pair[0])));
            (name.to_owned(), corners.chain(self.timeline.last().map(|last| point(last, last))).collect())
        };
        let series = vec![
            steps("all", |it| it.memory_bytes),
            steps("heap", |it| it.heap_bytes),
            steps("stack", |it| it.stack_bytes),
        ];
        plot::lines("virtual time (ms)", &[LinePanel { y_title: "peak memory (MiB)".into(), series }])
    }
}
