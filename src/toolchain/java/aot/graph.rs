//! The shape of a function's graph: order, dominators, loops, and which values are live where.

use super::ir::{BlockId, ENTRY, Function, Value};

impl Function {
    /// Drops the blocks that cannot be reached, and sorts the rest so that only a loop's edges lead backwards.
    pub fn sort_blocks(&mut self) {
        let mut is_seen = vec![false; self.blocks.len()];
        let mut finished = Vec::new();
        let mut trail = vec![(ENTRY, 0)];
        while let Some((block, next)) = trail.pop() {
            let own = &self.blocks[block];
            let Some(successor) = own
                .exit
                .edges
                .get(next)
                .map(|edge| edge.target)
                .or(own.handler.filter(|_| next == own.exit.edges.len()))
            else {
                finished.push(block);
                continue;
            };
            trail.push((block, next + 1));
            if !std::mem::replace(&mut is_seen[successor], true) {
                trail.push((successor, 0));
            }
        }
        let mut numbers = vec![0; self.blocks.len()];
        finished.iter().rev().enumerate().for_each(|(number, &block)| numbers[block] = number);
        self.blocks = finished.iter().rev().map(|&block| std::mem::take(&mut self.blocks[block])).collect();
        for successor in self.blocks.iter_mut().flat_map(|block| block.successors_mut()) {
            *successor = numbers[*successor];
        }
    }

    /// A block is listed once for each of its edges.
    pub fn predecessors(&self) -> Vec<Vec<BlockId>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (id, block) in self.blocks.iter().enumerate() {
            block.successors().for_each(|successor| predecessors[successor].push(id));
        }
        predecessors
    }

    /// For each block, the values that it or a later one reads before they are assigned, in ascending order.
    pub fn live_at_entry(&self, predecessors: &[Vec<BlockId>]) -> Vec<Vec<Value>> {
        let mut assigned_in = vec![usize::MAX; self.values.len()];
        let mut assignments = Vec::new();
        let mut reads = Vec::new();
        for (id, block) in self.blocks.iter().enumerate() {
            let mut note = |read: &mut dyn Iterator<Item = Value>, assigned: &[Value]| {
                let is_from_outside =
                    |&value: &Value| assigned_in[value] != id && self.values[value].constant.is_none();
                reads.extend(read.filter(is_from_outside).map(|value| (value, id)));
                for &value in assigned {
                    assigned_in[value] = id;
                    assignments.push((value, id));
                }
            };
            note(&mut std::iter::empty(), &block.parameters);
            for instruction in &block.instructions {
                note(&mut instruction.arguments.iter().copied(), instruction.result.as_slice());
            }
            note(&mut block.exit.uses(), &[]);
        }
        assignments.sort_unstable();
        reads.sort_unstable();
        let mut live = vec![Vec::new(); self.blocks.len()];
        let mut waiting = Vec::new();
        for (value, block) in reads {
            waiting.push(block);
            while let Some(block) = waiting.pop() {
                if live[block].last() != Some(&value) {
                    live[block].push(value);
                    waiting.extend(
                        predecessors[block].iter().filter(|&&it| assignments.binary_search(&(value, it)).is_err()),
                    );
                }
            }
        }
        live
    }
}

/// Of a function whose blocks are sorted.
pub struct Graph {
    pub predecessors: Vec<Vec<BlockId>>,
    /// The blocks that each block is the nearest dominator of, in ascending order.
    pub dominated: Vec<Vec<BlockId>>,
    /// The numbers that a walk of the dominator tree gives to a block and to all below it.
    spans: Vec<std::ops::Range<usize>>,
}

impl Graph {
    pub fn of(function: &Function) -> Self {
        let predecessors = function.predecessors();
        let count = predecessors.len();
        let dominators = nearest_dominators(&predecessors);
        let mut dominated = vec![Vec::new(); count];
        let mut sizes = vec![1; count];
        (1..count).for_each(|block| dominated[dominators[block]].push(block));
        (1..count).rev().for_each(|block| sizes[dominators[block]] += sizes[block]);
        let mut spans = vec![0..count; count];
        for block in 0..count {
            let mut next = spans[block].start + 1;
            for &child in &dominated[block] {
                spans[child] = next..next + sizes[child];
                next += sizes[child];
            }
        }
        Graph { predecessors, dominated, spans }
    }

    pub fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        self.spans[upper].contains(&self.spans[lower].start)
    }

    /// The blocks with an edge that leads back to `header`.
    pub fn latches(&self, header: BlockId) -> impl Iterator<Item = BlockId> + '_ {
        self.predecessors[header].iter().copied().filter(move |&predecessor| predecessor >= header)
    }

    pub fn is_loop_header(&self, block: BlockId) -> bool {
        self.latches(block).next().is_some()
    }

    /// Whether every loop is entered only at its header.
    pub fn is_reducible(&self) -> bool {
        (0..self.spans.len()).all(|header| self.latches(header).all(|latch| self.dominates(header, latch)))
    }

    /// The header, and the blocks that can come back to it without passing it.
    pub fn loop_of(&self, header: BlockId) -> std::collections::BTreeSet<BlockId> {
        let mut body = std::collections::BTreeSet::from([header]);
        let mut waiting: Vec<_> = self.latches(header).collect();
        while let Some(block) = waiting.pop() {
            if body.insert(block) {
                waiting.extend(&self.predecessors[block]);
            }
        }
        body
    }
}

/// The algorithm of Cooper, Harvey and Kennedy.
fn nearest_dominators(predecessors: &[Vec<BlockId>]) -> Vec<BlockId> {
    const UNKNOWN: BlockId = BlockId::MAX;
    let mut dominators = vec![UNKNOWN; predecessors.len()];
    dominators[ENTRY] = ENTRY;
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for block in 1..predecessors.len() {
            let known = predecessors[block].iter().copied().filter(|&it| dominators[it] != UNKNOWN);
            let common = known.reduce(|mut first, mut second| {
                while first != second {
                    if first > second { first = dominators[first] } else { second = dominators[second] }
                }
                first
            });
            let common = common.unwrap_or(UNKNOWN);
            has_changed |= std::mem::replace(&mut dominators[block], common) != common;
        }
    }
    dominators
}
