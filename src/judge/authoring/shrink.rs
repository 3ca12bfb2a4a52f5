//! Makes an input smaller, a step at a time, for as long as it still shows a fault.
//!
//! Nothing is known of the input's format. Most formats give a count before what it counts, so each cut is also tried
//! with such a number lowered, and the validator says which tries make sense.

use super::words::{Position, Words};
use std::ops::Range;

/// So many numbers at the start of an input are tried as the count of its lines.
const COUNTS_OF_LINES: usize = 4;

#[derive(Clone)]
enum Cut {
    Lines(Range<usize>),
    /// From one line, or from each line that is as long.
    Words {
        line: usize,
        words: Range<usize>,
        is_in_all_alike: bool,
    },
    Letters(Position, Range<usize>),
    Number(Position, i64),
}

/// A cut, and the count that it lowers.
type Step = (Cut, Option<Position>);

/// `shows_fault` gives `None` when it has had enough.
pub(super) fn shrink<E>(
    mut words: Words,
    mut shows_fault: impl FnMut(&[u8]) -> Result<Option<bool>, E>,
) -> Result<Words, E> {
    let mut tried = 0;
    let mut has_shrunk = false;
    loop {
        let mut smaller = None;
        for step in steps(&words).skip(tried) {
            let candidate = after(&words, step);
            match shows_fault(&candidate.to_bytes())? {
                Some(true) => smaller = Some(candidate),
                Some(false) => tried += 1,
                None => return Ok(words.clone()),
            }
            if smaller.is_some() {
                break;
            }
        }
        match smaller {
            // The steps that failed are tried again only after all the others.
            Some(smaller) => (words, has_shrunk) = (smaller, true),
            None if has_shrunk => (tried, has_shrunk) = (0, false),
            None => return Ok(words),
        }
    }
}

/// Halves, then quarters, and so on down to single items. The last ones come first.
fn stretches(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes =
        std::iter::successors(Some(length / 2).filter(|size| *size > 0), |size| (*size > 1).then_some(size / 2));
    sizes.flat_map(move |size| (size..=length).rev().step_by(size).map(move |end| end - size..end))
}

fn steps(input: &Words) -> impl Iterator<Item = Step> {
    let count_before = move |place: Position, counted: usize| {
        let earlier = (0..=place.0).rev().flat_map(|line| (0..input.0[line].len()).rev().map(move |word| (line, word)));
        earlier.filter(|&position| position < place).find(|&position| input.number(position) == Some(counted as i64))
    };
    let of_lines = stretches(input.0.len()).flat_map(move |lines| {
        let start = lines.start;
        let possible = lines.len() as i64..=input.0.len() as i64;
        let counts = input.positions().take(COUNTS_OF_LINES);
        let counts =
            counts.filter(move |&it| it.0 < start && input.number(it).is_some_and(|count| possible.contains(&count)));
        counts.map(Some).chain([None]).map(move |count| (Cut::Lines(lines.clone()), count))
    });
    let of_words = input.0.iter().enumerate().filter(|(_, all)| all.len() > 1).flat_map(move |(line, all)| {
        let own_count = (input.number((line, 0)) == Some(all.len() as i64 - 1)).then_some((line, 0));
        let count = count_before((line, 0), all.len());
        let has_alike = input.0[line + 1..].iter().any(|other| other.len() == all.len());
        stretches(all.len()).flat_map(move |words| {
            let cut = |is_in_all_alike| Cut::Words { line, words: words.clone(), is_in_all_alike };
            let with_own_count = own_count.filter(|_| words.start > 0).map(|count| (cut(false), Some(count)));
            let in_all_alike = count.filter(|_| has_alike).map(|count| (cut(true), Some(count)));
            [with_own_count, in_all_alike, Some((cut(false), count))].into_iter().flatten()
        })
    });
    let texts = input.positions().filter(|&(line, word)| input.0[line][word].parse::<f64>().is_err());
    let of_letters = texts.flat_map(move |place| {
        let length = input.0[place.0][place.1].chars().count();
        let count = count_before(place, length);
        stretches(length).map(move |letters| (Cut::Letters(place, letters), count))
    });
    let of_numbers =
        input.positions().filter_map(|place| Some((place, input.number(place)?))).flat_map(|(place, value)| {
            let mut lower = vec![0, value.signum(), value / 10, value / 2, value - value.signum()];
            lower.sort_by_key(|it| it.unsigned_abs());
            lower.dedup();
            lower.into_iter().filter(move |it| *it != value).map(move |it| (Cut::Number(place, it), None))
        });
    of_lines.chain(of_words).chain(of_letters).chain(of_numbers)
}

fn after(input: &Words, (cut, count): Step) -> Words {
    let mut result = input.clone();
    if let (Some(count), Cut::Lines(range) | Cut::Words { words: range, .. } | Cut::Letters(_, range)) = (count, &cut) {
        result.set(count, input.number(count).unwrap_or_default() - range.len() as i64);
    }
    match cut {
        Cut::Lines(lines) => _ = result.0.drain(lines),
        Cut::Words { line, words, is_in_all_alike } => {
            let alike = result.0[line..].iter_mut().filter(|other| other.len() == input.0[line].len());
            alike.take(if is_in_all_alike { usize::MAX } else { 1 }).for_each(|other| _ = other.drain(words.clone()));
        }
        Cut::Letters(place, letters) => {
            let all = input.0[place.0][place.1].chars().enumerate();
            result.set(place, all.filter(|(index, _)| !letters.contains(index)).map(|(_, it)| it).collect::<String>());
        }
        Cut::Number(place, value) => result.set(place, value),
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shrunk(input: &str, shows_fault: impl Fn(&Words) -> bool) -> String {
        let shows = |bytes: &[u8]| Ok::<_, ()>(Some(shows_fault(&Words::parse(bytes).unwrap())));
        String::from_utf8(shrink(Words::parse(input.as_bytes()).unwrap(), shows).unwrap().to_bytes()).unwrap()
    }

    #[test]
    fn a_count_is_lowered_with_what_it_counts() {
        let count =
            |input: &Words| input.positions().next().and_then(|first| input.number(first)).unwrap_or(-1) as usize;
        let is_large = |word: &String| word.parse().is_ok_and(|number: i64| number >= 70);
        let has_large = |input: &Words| input.0[1..].iter().flatten().any(is_large);
        let in_rows =
            |it: &Words| it.0.len() == 3 && it.0[1..].iter().all(|row| row.len() == count(it)) && has_large(it);
        assert_eq!(shrunk("5\n1 2 93 4 5\n6 7 8 9 10\n", in_rows), "1\n70\n0\n");
        let in_lines =
            |it: &Words| it.0.len() - 1 == count(it) && it.0[1..].iter().all(|row| row.len() == 2) && has_large(it);
        assert_eq!(shrunk("4\n1 2\n3 400\n5 6\n7 8\n", in_lines), "1\n0 70\n");
        let in_letters = |it: &Words| it.0.len() == 2 && it.0[1][0].len() == count(it) && it.0[1][0].contains("ab");
        assert_eq!(shrunk("7\nxxyabzz\n", in_letters), "2\nab\n");
    }
}
