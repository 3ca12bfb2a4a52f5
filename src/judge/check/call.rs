//! Whether a function has returned its answer.

use super::compare::Comparison;
use crate::model::text::quoted;
use serde_json::Value;

/// Both are JSON. `None` if what was returned is right.
pub(in crate::judge) fn difference(returned: &str, answer: &[u8], comparison: &Comparison) -> Option<String> {
    let values = serde_json::from_str(returned).ok().zip(serde_json::from_slice(answer).ok());
    let is_right = values.is_some_and(|(returned, answer)| is_same(&returned, &answer, comparison));
    let shown = |json: &[u8]| if json.len() > 60 { quoted(json) } else { String::from_utf8_lossy(json).into_owned() };
    (!is_right).then(|| format!("expected {}, got {}", shown(answer.trim_ascii()), shown(returned.as_bytes())))
}

/// Languages differ in whether they write `2` or `2.0`, so numbers are compared by value.
fn is_same(returned: &Value, answer: &Value, comparison: &Comparison) -> bool {
    match (returned, answer) {
        (Value::Number(returned), Value::Number(answer)) => {
            comparison.same_number(returned.to_string().as_bytes(), answer.to_string().as_bytes())
        }
        (Value::Array(returned), Value::Array(answer)) => {
            returned.len() == answer.len()
                && returned.iter().zip(answer).all(|(it, wanted)| is_same(it, wanted, comparison))
        }
        (Value::Object(returned), Value::Object(answer)) => {
            let has = |(key, wanted)| returned.get::<String>(key).is_some_and(|it| is_same(it, wanted, comparison));
            returned.len() == answer.len() && answer.iter().all(has)
        }
        _ => returned == answer,
    }
}
