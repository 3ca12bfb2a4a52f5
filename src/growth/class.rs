//! The classes of growth.

use serde::{Deserialize, Serialize};

/// How a figure grows with the size of the input. A later class grows faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
#[non_exhaustive]
pub enum Class {
    /// `1`
    Constant,
    /// `log n`
    Logarithmic,
    /// `sqrt n`
    SquareRoot,
    /// `n`
    Linear,
    /// `n log n`
    Linearithmic,
    /// `n^2`
    Quadratic,
    /// `n^3`
    Cubic,
    /// `2^n`, which stands for any base.
    Exponential,
}

use Class::*;

impl Class {
    pub(super) const ALL: [Class; 8] =
        [Constant, Logarithmic, SquareRoot, Linear, Linearithmic, Quadratic, Cubic, Exponential];

    /// `base` is for [`Class::Exponential`]. libm gives the same bits on every system.
    pub(super) fn at(self, n: f64, base: f64) -> f64 {
        match self {
            Constant => 1.0,
            Logarithmic => libm::log2(n),
            SquareRoot => n.sqrt(),
            Linear => n,
            Linearithmic => n * libm::log2(n),
            Quadratic => n * n,
            Cubic => n * n * n,
            Exponential => libm::pow(base, n),
        }
    }

    /// The lower term that usually comes with it, such as reading the input.
    pub(super) fn companion(self) -> Option<Class> {
        match self {
            Linearithmic | Quadratic => Some(Linear),
            Cubic => Some(Quadratic),
            _ => None,
        }
    }
}

impl From<Class> for &'static str {
    fn from(class: Class) -> Self {
        ["1", "log n", "sqrt n", "n", "n log n", "n^2", "n^3", "2^n"][class as usize]
    }
}

impl std::fmt::Display for Class {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad((*self).into())
    }
}

impl std::str::FromStr for Class {
    type Err = String;

    /// Also takes spellings such as `O(n*log(n))` and `n²`.
    fn from_str(text: &str) -> Result<Self, String> {
        let bare = |text: &str| {
            let text =
                text.to_lowercase().replace("**", "^").replace('√', "sqrt").replace('²', "^2").replace('³', "^3");
            text.trim().trim_start_matches(['o', 'θ']).replace([' ', '(', ')', '*', '·'], "")
        };
        let known = Class::ALL.into_iter().find(|class| bare((*class).into()) == bare(text));
        known.ok_or_else(|| format!("the classes are: {}", Class::ALL.map(<&str>::from).join(", ")))
    }
}

impl TryFrom<String> for Class {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_read_as_people_write_them() {
        assert_eq!(Class::ALL.map(|class| class.to_string().parse()), Class::ALL.map(Ok));
        assert_eq!(
            ["O(N*log(N))", "nlogn", "n²", "O(1)"].map(str::parse),
            [Linearithmic, Linearithmic, Quadratic, Constant].map(Ok)
        );
        assert!("n^4".parse::<Class>().is_err());
    }
}
