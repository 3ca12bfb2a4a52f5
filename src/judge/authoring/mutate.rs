//! Random changes to an input that keep its shape, for the search for the costliest one.

use super::words::{Position, Words};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    /// Orders and repeats are what make most algorithms slow.
    fn rearrange<T: Clone + Ord>(&mut self, items: &mut [T]) {
        let ends = [self.below(items.len()), self.below(items.len())];
        let is_whole = self.below(3) == 0;
        let model = items[self.below(items.len())].clone();
        let part = if is_whole { items } else { &mut items[ends[0].min(ends[1])..=ends[0].max(ends[1])] };
        match self.below(7) {
            0 => part.sort(),
            1 => part.sort_by(|left, right| right.cmp(left)),
            2 => part.reverse(),
            3 => part.fill(model),
            4 => part.swap(0, part.len() - 1),
            5 => part.rotate_left(1),
            _ => part[0] = model,
        }
    }

    fn near(&mut self, value: i64) -> i64 {
        let step = 1 << self.below(value.unsigned_abs().max(2).ilog2().min(61) as usize + 1);
        [value.saturating_add(step), value.saturating_sub(step), value.saturating_neg(), 0, 1][self.below(5)]
    }
}

/// The same seed gives the same change.
pub(super) fn mutated(input: &Words, seed: u64) -> Words {
    let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
    let mut result = input.clone();
    let positions: Vec<_> = input.positions().collect();
    if positions.is_empty() {
        return result;
    }
    let place @ (line, word) = positions[dice.below(positions.len())];
    let length = input.0[line].len();
    // The first line mostly holds counts, which belong to no sequence.
    let column = (1..input.0.len()).filter(|&other| input.0[other].len() == length).map(|other| (other, word));
    let row = (0..length).map(|word| (line, word));
    let sequence: Vec<Position> =
        if dice.below(length + column.clone().count()) < length { row.collect() } else { column.collect() };
    match input.number(place) {
        Some(value) if sequence.len() == 1 || dice.below(4) == 0 => result.set(place, dice.near(value)),
        None if sequence.len() == 1 || dice.below(2) == 0 => {
            let mut letters: Vec<_> = input.0[line][word].chars().collect();
            dice.rearrange(&mut letters);
            result.set(place, String::from_iter(letters));
        }
        _ => {
            let mut items: Vec<_> = sequence.iter().map(|&it| (input.number(it), &input.0[it.0][it.1])).collect();
            dice.rearrange(&mut items);
            sequence.into_iter().zip(items).for_each(|(position, (_, text))| result.set(position, text));
        }
    }
    result
}
