//! Where a run's fuel went, and when its memory grew.

use super::stalls::Stalls;
use crate::model::units::{Bytes, Fuel, grouped};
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
    pub stalls: Option<Stalls>,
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
    /// Those of its own code, if the cost model has any.
    pub stalls: Option<Stalls>,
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
    fn stacks(&self) -> impl Iterator<Item = (Vec<&str>, &Node)> {
        self.nodes.iter().filter(|node| node.fuel > 0).map(|node| {
            let frames = std::iter::successors(Some(node), |node| Some(&self.nodes[node.caller?]));
            (frames.map(|frame| frame.name.as_str()).collect(), node)
        })
    }

    /// The costliest first, by their own fuel.
    pub fn functions(&self) -> Vec<FunctionFuel> {
        let mut functions = BTreeMap::new();
        for (frames, node) in self.stacks() {
            for name in BTreeSet::from_iter(frames) {
                let stalls = node.stalls.map(|_| Stalls::default());
                let unused = || FunctionFuel { name: name.into(), own: Fuel(0), total: Fuel(0), stalls };
                let function = functions.entry(name).or_insert_with(unused);
                function.total.0 += node.fuel;
                if name == node.name {
                    function.own.0 += node.fuel;
                    function.stalls = function.stalls.zip(node.stalls).map(|(sum, more)| sum.plus(more));
                }
            }
        }
        let mut functions: Vec<_> = functions.into_values().collect();
        functions.sort_by_key(|function| std::cmp::Reverse(function.own));
        functions
    }

    /// The `rows` costliest functions for a terminal, and the rest in one more row. Each share is of the whole run.
    pub fn table(&self, rows: usize) -> String {
        const NAME_WIDTH: usize = 72;
        let functions = self.functions();
        let has_stalls = functions.iter().any(|function| function.stalls.is_some());
        let stall_titles = ["misses", "cache", "mispredictions", "branches"].into_iter().filter(|_| has_stalls);
        let mut table =
            Table::new(["own fuel", "own", "with callees"].into_iter().chain(stall_titles).chain(["function"]));
        let sum = |functions: &[FunctionFuel]| Fuel(functions.iter().map(|function| function.own.0).sum());
        let whole = sum(&functions).0 as f64;
        let share = |fuel: Fuel| format!("{:.1}%", 100.0 * fuel.0 as f64 / whole);
        let mut push = |own: Fuel, total: Option<Fuel>, stalls: Option<Stalls>, name: String| {
            let figures = [own.to_string(), share(own), total.map(share).unwrap_or_default()];
            let stall_figures = stalls.into_iter().flat_map(|it| {
                [
                    grouped(it.cache_misses),
                    share(it.cache_fuel),
                    grouped(it.mispredictions),
                    share(it.misprediction_fuel),
                ]
            });
            table.push(figures.into_iter().chain(stall_figures).map(Cell::Figure).chain([Cell::Text(name)]));
        };
        let (shown, rest) = functions.split_at(rows.min(functions.len()));
        for FunctionFuel { name, own, total, stalls } in shown {
            let cut = if name.chars().count() > NAME_WIDTH { "..." } else { "" };
            push(*own, Some(*total), *stalls, name.chars().take(NAME_WIDTH).chain(cut.chars()).collect());
        }
        if !rest.is_empty() {
            let stalls = rest.iter().filter_map(|function| function.stalls).reduce(Stalls::plus);
            push(sum(rest), None, stalls, format!("{} more", rest.len()));
        }
        table.text()
    }

    /// A line such as `main;solve 1234` for each stack, as flame graph tools and speedscope read them.
    pub fn folded(&self) -> String {
        let mut sums = BTreeMap::<String, u64>::new();
        for (frames, node) in self.stacks() {
            let frames: Vec<_> = frames.iter().rev().map(|name| name.replace(';', ",")).collect();
            *sums.entry(frames.join(";")).or_default() += node.fuel;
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
