//! An input as lines of words, which is the form in which it is shrunk and mutated.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Words(pub Vec<Vec<String>>);

/// A line, and a word in it.
pub(super) type Position = (usize, usize);

impl Words {
    /// `None` for data that is not text.
    pub(super) fn parse(input: &[u8]) -> Option<Self> {
        let lines = str::from_utf8(input).ok()?.lines();
        Some(Words(lines.map(|line| line.split_whitespace().map(str::to_owned).collect()).collect()))
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().map(|line| line.join(" ") + "\n").collect::<String>().into_bytes()
    }

    pub(super) fn positions(&self) -> impl DoubleEndedIterator<Item = Position> + Clone {
        self.0.iter().enumerate().flat_map(|(line, words)| (0..words.len()).map(move |word| (line, word)))
    }

    pub(super) fn number(&self, (line, word): Position) -> Option<i64> {
        self.0[line][word].parse().ok()
    }

    pub(super) fn set(&mut self, (line, word): Position, value: impl ToString) {
        self.0[line][word] = value.to_string();
    }
}
