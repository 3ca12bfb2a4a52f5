//! The digests of a module. An interpreter's programs differ only in their last bytes, and hashing the rest anew
//! would take longer than most of them run.

use crate::shared::Shared;
use sha2::{Digest, Sha256};
use std::sync::Arc;

const PIECE: usize = 256 << 10;

/// Remembers the last module that had files attached.
#[derive(Default)]
pub(super) struct ModuleHasher(Shared<Arc<Hashed>>);

#[derive(Default)]
struct Hashed {
    wasm: Arc<Vec<u8>>,
    /// Where each piece ends, and the hash's state there.
    marks: Vec<(usize, Sha256)>,
}

impl ModuleHasher {
    /// The SHA-256 of the code, and of the whole.
    pub(super) fn digests(&self, wasm: &Arc<Vec<u8>>, code_end: usize) -> [String; 2] {
        let mut ends: Vec<_> = (PIECE..wasm.len()).step_by(PIECE).chain([code_end, wasm.len()]).collect();
        ends.sort_unstable();
        let last = self.0.lock().clone();
        let (mut known, mut marks, mut start, mut state) = (last.marks.iter(), Vec::new(), 0, Sha256::new());
        for end in ends {
            let piece = &wasm[start..end];
            match known.next().filter(|(known_end, _)| *known_end == end && last.wasm[start..end] == *piece) {
                Some((_, known_state)) => state.clone_from(known_state),
                None => {
                    known = [].iter();
                    state.update(piece);
                }
            }
            marks.push((end, state.clone()));
            start = end;
        }
        let at_code_end = marks[marks.partition_point(|(end, _)| *end < code_end)].1.clone();
        if code_end < wasm.len() {
            *self.0.lock() = Arc::new(Hashed { wasm: wasm.clone(), marks });
        }
        [at_code_end, state].map(|state| hex::encode(state.finalize()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::digest::sha256;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    fn offset() -> impl Strategy<Value = usize> {
        (0..4usize, 0..3usize).prop_map(|(pieces, bytes)| (pieces * PIECE + bytes).saturating_sub(1))
    }

    proptest! {
        #![proptest_config(Config { cases: 50, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_digest_does_not_depend_on_what_was_hashed_before(
            modules in prop::collection::vec((offset(), offset(), offset()), 8),
        ) {
            let hasher = ModuleHasher::default();
            for (code_end, files, changed) in modules {
                let mut wasm = vec![0; code_end + files];
                wasm.get_mut(changed).into_iter().for_each(|byte| *byte = 1);
                let expected = [sha256(&wasm[..code_end]), sha256(&wasm)];
                prop_assert_eq!(hasher.digests(&Arc::new(wasm), code_end), expected);
            }
        }
    }
}
